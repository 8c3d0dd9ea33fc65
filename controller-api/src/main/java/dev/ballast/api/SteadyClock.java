package dev.ballast.api;

import java.time.Duration;

/** Measures a wait that must not be cut short when the machine's clock is set forward. */
@FunctionalInterface
public interface SteadyClock {
  /** The time since some fixed moment. */
  Duration elapsed();
}
