package dev.ballast.runtime;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The one clock of a host's controllers: the time that they read, and the monotonic time on which
 * their queues wait. A test moves both at once. Leases and request deadlines keep real time.
 */
public final class ControllerClock implements InstantSource {
  private final InstantSource base;
  private final AtomicLong aheadNanos = new AtomicLong();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  private ControllerClock(InstantSource base) {
    this.base = base;
  }

  /** {@code source} itself if it is such a clock, else one that follows it. */
  public static ControllerClock of(InstantSource source) {
    return source instanceof ControllerClock clock ? clock : new ControllerClock(source);
  }

  @Override
  public Instant instant() {
    return base.instant().plusNanos(aheadNanos.get());
  }

  /** Jumps ahead, and fires whatever was waiting for that time. */
  public void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("the clock cannot go back by " + time.negated());
    }
    aheadNanos.addAndGet(time.toNanos());
    listeners.forEach(Runnable::run);
  }

  long nanoTime() {
    return System.nanoTime() + aheadNanos.get();
  }

  /** Runs {@code listener} after each jump, until the result is run. */
  Runnable onAdvance(Runnable listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }
}
