package dev.ballast.support;

import dev.ballast.api.Flag;
import java.time.Duration;
import java.time.Instant;

/**
 * The wait before failed pods are replaced: a second, then twice the last, up to a limit. Keep one
 * for each thing that fails by itself, such as a set, an ordinal or a node, and go back to {@link
 * #NONE} when one of its pods becomes ready.
 *
 * @param delay the length of the latest wait
 * @param until the end of that wait
 */
public record FailedPodBackoff(Duration delay, Instant until) {
  public static final FailedPodBackoff NONE = new FailedPodBackoff(Duration.ZERO, Instant.EPOCH);

  public static final Flag<Duration> LONGEST =
      Flag.duration(
          "failed-pod-max-backoff",
          "5m",
          "The longest wait before replacing a pod that failed at once; 0 replaces it at once.");

  private static final Duration FIRST = Duration.ofSeconds(1);
  private static final Duration AT_ONCE = Duration.ofMinutes(1);

  /** Whether a pod that is first seen to have failed {@code now} never really ran. */
  public static boolean failedAtOnce(Instant created, Instant now) {
    return created.plus(AT_ONCE).isAfter(now);
  }

  /** The back-off after one more failure. Failures during a wait are one round, and add nothing. */
  public FailedPodBackoff afterFailure(Duration longest, Instant now) {
    if (isWaiting(now)) {
      return this;
    }
    Duration doubled = hasLapsed(now) || delay.isZero() ? FIRST : delay.multipliedBy(2);
    Duration wait = doubled.compareTo(longest) < 0 ? doubled : longest;
    return new FailedPodBackoff(wait, now.plus(wait));
  }

  public boolean isWaiting(Instant now) {
    return now.isBefore(until);
  }

  /** Whether the last replacements have outlived the time in which they could fail at once. */
  public boolean hasLapsed(Instant now) {
    return now.isAfter(until.plus(AT_ONCE.multipliedBy(2)));
  }
}
