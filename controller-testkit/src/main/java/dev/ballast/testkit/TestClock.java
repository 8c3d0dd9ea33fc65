package dev.ballast.testkit;

import dev.ballast.runtime.ControllerClock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * The time that a test's controllers read, and on which their queues wait. It runs as the system's
 * does, and jumps when it is told to. The API server and the simulated nodes keep real time.
 */
public final class TestClock implements InstantSource {
  final ControllerClock clock = ControllerClock.of(InstantSource.system());

  TestClock() {}

  @Override
  public Instant instant() {
    return clock.instant();
  }

  /** Jumps ahead. Timers, back-offs and periods that are now due fire at once. */
  public void advance(Duration time) {
    clock.advance(time);
  }
}
