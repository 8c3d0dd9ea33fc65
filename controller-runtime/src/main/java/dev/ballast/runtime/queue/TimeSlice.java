package dev.ballast.runtime.queue;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a virtual thread with a long backlog share its core.
 *
 * <p>Nothing preempts a virtual thread, and a carrier runs the threads that its own have woken
 * before any that a socket or a timer has. So two long scans could hold two cores, and no watch
 * event or reply would be read until they ended. {@link Thread#yield} keeps a thread on its
 * carrier's queue; a timed park moves it to the shared one.
 */
public final class TimeSlice {
  private static final long LENGTH = Duration.ofMillis(10).toNanos();

  private long began = System.nanoTime();

  /** Gives way to other threads, unless it has lately. */
  public void giveWayIfSpent() {
    if (System.nanoTime() - began > LENGTH) {
      LockSupport.parkNanos(1);
      began = System.nanoTime();
    }
  }
}
