package dev.ballast.assembly.manager;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures the heap, and acts on what {@link HeapGrowth} and {@link Thrashing} make of it. */
final class HeapWatch {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final Duration PERIOD = Duration.ofSeconds(6);
  private static final double NEARLY_FULL = 0.8;

  /** The JVM's own status when it runs out of memory. */
  private static final int OUT_OF_MEMORY = 3;

  private HeapWatch() {}

  static void runUntil(StopSignal stop) {
    Runtime java = Runtime.getRuntime();
    var growth = new HeapGrowth();
    var thrashing = new Thrashing();
    while (!stop.await(PERIOD)) {
      if (growth.isDueAt(java.totalMemory())) {
        System.gc();
        growth.collectedTo(java.totalMemory());
      }
      // Asking the collector loads JMX, which a healthy manager does without.
      if (java.totalMemory() - java.freeMemory() < NEARLY_FULL * java.maxMemory()) {
        thrashing.forget();
      } else if (thrashing.isShownBy(read())) {
        LOG.error(
            "Exiting: the heap of {} MiB is full, and most of the time goes to collecting garbage."
                + " Raise the memory limit, or -Xmx in BALLAST_JAVA_OPTS; allow 4 kB for each pod",
            java.maxMemory() >> 20);
        java.halt(OUT_OF_MEMORY);
      }
    }
  }

  private static Thrashing.Reading read() {
    return new Thrashing.Reading(
        System.nanoTime() / 1_000_000,
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .mapToLong(GarbageCollectorMXBean::getCollectionTime)
            .sum());
  }
}
