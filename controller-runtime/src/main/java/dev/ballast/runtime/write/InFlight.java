package dev.ballast.runtime.write;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;

/** Knows whether any of our writes may still take effect. Each is sent by a thread of its own. */
public final class InFlight {
  /** The longest that the server works on a request whose client has gone. */
  private static final Duration SERVER_TIMEOUT = Duration.ofSeconds(60);

  private final Map<Thread, Call> calls = new HashMap<>();
  private int writes;
  private long doubtEnds = System.nanoTime();

  synchronized void begin() {
    writes++;
  }

  synchronized void attempting(Call call) {
    calls.put(Thread.currentThread(), call);
  }

  synchronized void end() {
    calls.remove(Thread.currentThread());
    if (--writes == 0) {
      notifyAll();
    }
  }

  synchronized void outcomeUnknown() {
    doubtEnds = System.nanoTime() + SERVER_TIMEOUT.toNanos();
  }

  /**
   * Waits for the writes under way, and cancels those that outlast {@code limit}, so that the
   * server abandons what it can. Returns whether the outcome of every write is known.
   */
  public synchronized boolean awaitAnswers(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while (writes > 0 && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    calls.values().forEach(Call::cancel);
    return writes == 0 && System.nanoTime() - doubtEnds >= 0;
  }
}
