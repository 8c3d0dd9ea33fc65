package dev.ballast.runtime.wire;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;

/** The calls that one controller has under way in one term. */
public final class TermCalls {
  private final Set<Call> underWay = new HashSet<>();
  private boolean ended;

  synchronized void began(Call call) {
    if (ended) {
      call.cancel();
    } else {
      underWay.add(call);
    }
  }

  synchronized void finished(Call call) {
    if (underWay.remove(call) && underWay.isEmpty()) {
      notifyAll();
    }
  }

  /**
   * Cancels the reads and every later call, and waits until no call is under way. A write is left
   * to get its answer, which a successor depends on; the host cancels it when its grace is over.
   */
  public synchronized void end(Duration patience) throws InterruptedException {
    ended = true;
    underWay.stream().filter(call -> call.request().method().equals("GET")).forEach(Call::cancel);
    long end = System.nanoTime() + patience.toNanos();
    while (!underWay.isEmpty() && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }
}
