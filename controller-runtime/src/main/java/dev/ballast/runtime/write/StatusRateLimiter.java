package dev.ballast.runtime.write;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * The whole process's allowance for status writes that change no decision: 5 a second. Objects wait
 * in one line, so none starves, and one whose status comes right by itself leaves it.
 */
public final class StatusRateLimiter {
  /** A little over a fifth of a second, so that no second ever holds a sixth write. */
  public static final Duration SPACING = Duration.ofMillis(210);

  private final SequencedMap<Object, Runnable> line = new LinkedHashMap<>();
  private long nextWrite;

  public StatusRateLimiter(long now) {
    nextWrite = now;
  }

  /** Calls the first in line. The host does so once every {@link #SPACING}. */
  public void callNext() {
    Runnable call;
    synchronized (this) {
      call = line.isEmpty() ? () -> {} : line.pollFirstEntry().getValue();
    }
    call.run();
  }

  public synchronized boolean isIdle() {
    return line.isEmpty();
  }

  synchronized void join(Object waiter, Runnable call) {
    line.putIfAbsent(waiter, call);
  }

  synchronized void leave(Object waiter) {
    line.remove(waiter);
  }

  /**
   * Takes the turn and returns 0, or returns how long to wait: late reconciles must not bunch up.
   */
  synchronized long enter(long now) {
    if (nextWrite - now > 0) {
      return nextWrite - now;
    }
    nextWrite = now + SPACING.minusMillis(5).toNanos();
    return 0;
  }
}
