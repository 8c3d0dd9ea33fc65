package dev.ballast.assembly.manager;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the heap near the size that it needs, and ends a manager whose heap is too small. While
 * each collection frees a little, the JVM never runs out of memory, and such a leader would keep
 * its Lease and do no work.
 */
final class HeapWatch {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final Duration PERIOD = Duration.ofSeconds(6);
  private static final double NEARLY_FULL = 0.8;
  private static final double MOSTLY_COLLECTING = 0.75;
  private static final int PERIODS = 5;

  /** The JVM's own status when it runs out of memory. */
  private static final int OUT_OF_MEMORY = 3;

  /** A clock, and the time spent collecting garbage up to then. */
  record Reading(long millis, long collectingMillis) {}

  private HeapWatch() {}

  static void runUntil(StopSignal stop) {
    Runtime java = Runtime.getRuntime();
    List<Reading> readings = new ArrayList<>();
    var growth = new HeapGrowth();
    while (!stop.await(PERIOD)) {
      if (growth.isDueAt(java.totalMemory())) {
        System.gc();
        growth.collectedTo(java.totalMemory());
      }
      // Asking the collector loads JMX, which a healthy manager does without.
      if (java.totalMemory() - java.freeMemory() < NEARLY_FULL * java.maxMemory()) {
        readings.clear();
        continue;
      }
      readings.add(read());
      if (readings.size() > PERIODS + 1) {
        readings.removeFirst();
      }
      if (isThrashing(readings)) {
        LOG.error(
            "Exiting: the heap of {} MiB is full, and most of the time goes to collecting garbage."
                + " Raise the memory limit, or -Xmx in BALLAST_JAVA_OPTS; allow 4 kB for each pod",
            java.maxMemory() >> 20);
        java.halt(OUT_OF_MEMORY);
      }
    }
  }

  /** Every period must be bad, so that one long collection, or a frozen process, is forgiven. */
  static boolean isThrashing(List<Reading> readings) {
    for (int i = 1; i < readings.size(); i++) {
      Reading from = readings.get(i - 1);
      Reading to = readings.get(i);
      long collecting = to.collectingMillis() - from.collectingMillis();
      if (collecting < MOSTLY_COLLECTING * (to.millis() - from.millis())) {
        return false;
      }
    }
    return readings.size() > PERIODS;
  }

  private static Reading read() {
    return new Reading(
        System.nanoTime() / 1_000_000,
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .mapToLong(GarbageCollectorMXBean::getCollectionTime)
            .sum());
  }
}
