package dev.ballast.runtime.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.runtime.queue.KeyQueue.Turn;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whatever makes a key due must wake the thread that waits for one. */
@Timeout(30)
class BlockingKeyQueueTest {
  private static final Key A = new Key("ns", "a");
  private static final Key B = new Key("ns", "b");
  private static final Duration MOMENT = Duration.ofMillis(1);

  private final BlockingKeyQueue queue =
      new BlockingKeyQueue(
          new KeyQueue(1, false), RateLimiter.exponential(MOMENT, MOMENT), System::nanoTime);
  private final AtomicBoolean open = new AtomicBoolean(true);

  @Test
  void anEarlierTimerWakesIt() throws Exception {
    queue.addAfter(A, Duration.ofDays(1));
    var taken = waiting();

    queue.fold(B, MOMENT);

    assertThat(taken.get().map(Turn::key)).contains(B);
  }

  @Test
  void theEndOfAReconcileWakesItForAChangeMeanwhile() throws Exception {
    queue.add(A);
    assertThat(queue.take(open::get)).isPresent();
    queue.add(A);
    var taken = waiting();

    queue.done(A);

    assertThat(taken.get().map(Turn::key)).contains(A);
  }

  @Test
  void aFailureWakesItForTheRetry() throws Exception {
    queue.add(A);
    assertThat(queue.take(open::get)).isPresent();
    var taken = waiting();

    queue.failed(A, Duration.ZERO);

    assertThat(taken.get().map(Turn::key)).contains(A);
  }

  @Test
  void openingWakesItForATimerThatRanOutMeanwhile() throws Exception {
    open.set(false);
    queue.addAfter(A, MOMENT);
    var taken = waiting();

    open.set(true);
    queue.recheck();

    assertThat(taken.get().map(Turn::key)).contains(A);
  }

  @Test
  void closingWakesItWithNothing() throws Exception {
    var taken = waiting();

    queue.close();

    assertThat(taken.get()).isEmpty();
  }

  private Future<Optional<Turn>> waiting() throws InterruptedException {
    var take = new FutureTask<>(() -> queue.take(open::get));
    Thread taker = Thread.ofPlatform().daemon().start(take);
    while (taker.getState() == Thread.State.RUNNABLE) {
      Thread.sleep(1);
    }
    return take;
  }
}
