package dev.ballast.batch.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The wait before a Job's failed pods are replaced: 10 s, doubling to 10 minutes. */
final class FailureBackoff {
  private static final Duration FIRST = Duration.ofSeconds(10);
  private static final Duration LONGEST = Duration.ofMinutes(10);

  /** After this many failures the wait is the longest. */
  private static final int SATURATED = 7;

  /** The latest failures since the last success. They go by UID, so each may be seen many times. */
  private final Map<String, Instant> failures = new HashMap<>();

  /** Those of the last tally, each of which has ended the back-off once. */
  private Set<String> successes = Set.of();

  /** Under {@code backoffLimitPerIndex}, when this failed pod's index may be tried again. */
  static Instant retryOf(JobPod failed) {
    return failed.run().ended().plus(after(failed.run().earlierAttempts() + 1));
  }

  static Duration after(long failures) {
    return failures >= SATURATED ? LONGEST : FIRST.multipliedBy(1L << (failures - 1));
  }

  void observe(Tally tally) {
    Optional<Instant> success =
        tally.newSuccesses().stream().map(pod -> pod.run().ended()).max(Comparator.naturalOrder());
    Set<String> seen =
        tally.newSuccesses().stream().map(JobPod::uid).collect(Collectors.toUnmodifiableSet());
    if (!successes.containsAll(seen)) {
      failures.clear();
    }
    successes = seen;
    for (JobPod pod : tally.newFailures()) {
      if (success.isEmpty() || pod.run().ended().isAfter(success.get())) {
        failures.putIfAbsent(pod.uid(), pod.run().ended());
      }
      if (failures.size() > SATURATED) {
        failures.remove(
            Collections.min(failures.entrySet(), Map.Entry.comparingByValue()).getKey());
      }
    }
  }

  /** When the next pod may be created. */
  Instant end() {
    return failures.isEmpty()
        ? Instant.EPOCH
        : Collections.max(failures.values()).plus(after(failures.size()));
  }
}
