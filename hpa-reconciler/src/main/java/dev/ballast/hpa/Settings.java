package dev.ballast.hpa;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.GoDuration;
import java.time.Duration;

/** The autoscaler's flags, and their values. */
public record Settings(
    Duration period,
    Duration downscaleWindow,
    double tolerance,
    Duration cpuInitialization,
    Duration readinessDelay,
    Duration maxAge,
    boolean guard) {
  private static final String PREFIX = "horizontal-pod-autoscaler-";

  static final Flag<Integer> WORKERS =
      Flag.integer(
          "concurrent-" + PREFIX + "syncs",
          32,
          "How many autoscalers are reconciled at once. Waiting for metrics does not count.");
  static final Flag<Duration> PERIOD =
      duration(
          "sync-period", "15s", Duration.ofMillis(1), "How often an autoscaler reads its metrics.");
  static final Flag<Duration> DOWNSCALE_WINDOW =
      duration(
          "downscale-stabilization",
          "5m",
          Duration.ZERO,
          "How long an autoscaler keeps to the highest size that its metrics asked for.");
  static final Flag<Double> TOLERANCE =
      new Flag<>(
          PREFIX + "tolerance",
          Double.class,
          "0.1",
          "How far a metric may be from its target, as a fraction, before anything is scaled.",
          Settings::parseTolerance);
  static final Flag<Duration> CPU_INITIALIZATION =
      duration(
          "cpu-initialization-period",
          "5m",
          Duration.ZERO,
          "How long after a pod's start only CPU samples taken while it was ready count.");
  static final Flag<Duration> READINESS_DELAY =
      duration(
          "initial-readiness-delay",
          "30s",
          Duration.ZERO,
          "A pod that has been unready since this soon after its start has never been ready.");
  static final Flag<Duration> MAX_AGE =
      duration(
          "metrics-max-age",
          "5m",
          Duration.ZERO,
          "A sample older than this never scales down; 0 accepts any age.");
  static final Flag<Boolean> GUARD =
      Flag.toggle(
          "replicas-guard",
          true,
          "Keep the pods of an autoscaled workload when a manifest lowers its replicas.");

  static Settings of(Flags flags) {
    return new Settings(
        flags.get(PERIOD),
        flags.get(DOWNSCALE_WINDOW),
        flags.get(TOLERANCE),
        flags.get(CPU_INITIALIZATION),
        flags.get(READINESS_DELAY),
        flags.get(MAX_AGE),
        flags.get(GUARD));
  }

  private static Flag<Duration> duration(
      String name, String fallback, Duration least, String help) {
    return new Flag<>(
        PREFIX + name,
        Duration.class,
        fallback,
        help,
        text -> {
          Duration value = GoDuration.parse(text);
          if (value.compareTo(least) < 0) {
            throw new IllegalArgumentException(
                "'" + text + "' is less than " + least.toMillis() + "ms");
          }
          return value;
        });
  }

  private static double parseTolerance(String text) {
    if (!text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE]-?\\d)?")) {
      throw new IllegalArgumentException("'" + text + "' is not a fraction such as 0.1");
    }
    return Double.parseDouble(text);
  }
}
