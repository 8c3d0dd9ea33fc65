package dev.ballast.bench.micro;

import dev.ballast.api.object.Key;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.queue.KeyQueue;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The work queue, with a backlog of 10,000 keys in 100 namespaces. */
@State(Scope.Thread)
public class QueueBenchmark {
  private final BlockingKeyQueue queue =
      new BlockingKeyQueue(
          new KeyQueue(16, false),
          RateLimiter.exponential(Duration.ofMillis(20), Duration.ofMinutes(5)),
          System::nanoTime);

  /** Fills the queue. */
  public QueueBenchmark() {
    for (int n = 0; n < 10_000; n++) {
      queue.add(new Key("team-" + n % 100, "app-" + n));
    }
  }

  /** One key's whole trip: taken, done, and added again. */
  @Benchmark
  public Key roundTrip() throws InterruptedException {
    Key key = queue.take(() -> true).orElseThrow().key();
    queue.done(key);
    queue.add(key);
    return key;
  }
}
