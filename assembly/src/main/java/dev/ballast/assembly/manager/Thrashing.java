package dev.ballast.assembly.manager;

import java.util.ArrayList;
import java.util.List;

/**
 * Says when a nearly full heap leaves no time for work. While each collection frees a little, the
 * JVM never runs out of memory, and such a leader would keep its Lease and do nothing.
 */
final class Thrashing {
  private static final double MOSTLY_COLLECTING = 0.75;
  private static final int PERIODS = 5;

  /** A clock, and the time spent collecting garbage up to then. */
  record Reading(long millis, long collectingMillis) {}

  private final List<Reading> readings = new ArrayList<>();

  /** Every period must be bad, so that one long collection, or a frozen process, is forgiven. */
  boolean isShownBy(Reading next) {
    if (!readings.isEmpty() && !isMostlyCollecting(readings.getLast(), next)) {
      readings.clear();
    }
    readings.add(next);
    return readings.size() > PERIODS;
  }

  /** The heap has room again. */
  void forget() {
    readings.clear();
  }

  private static boolean isMostlyCollecting(Reading from, Reading to) {
    long collecting = to.collectingMillis() - from.collectingMillis();
    return collecting >= MOSTLY_COLLECTING * (to.millis() - from.millis());
  }
}
