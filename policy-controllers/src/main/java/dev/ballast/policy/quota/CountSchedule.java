package dev.ballast.policy.quota;

import dev.ballast.api.Result;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * When one quota is counted. It has no clock and does no I/O.
 *
 * <p>Admission charges a create before its object exists, so every count risks dropping a charge
 * that is still in flight. A quota is therefore counted only for a reason: it is new or has new
 * limits, one of its objects went or changed, the sync period is over, or admission has been quiet
 * for so long that every create has ended. A kind that could not be counted is tried again alone.
 */
final class CountSchedule {
  /** The server gives up on a create after 34 s. */
  static final Duration LONGEST_CREATE = Duration.ofSeconds(35);

  /** A deletion is counted at once. Those that follow it this closely share the next write. */
  static final Duration BETWEEN_WRITES = Duration.ofMillis(600);

  private static final Duration SHORTEST_RETRY = Duration.ofMillis(20);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

  /**
   * A count that is due.
   *
   * @param keys what to count
   * @param whole whether that is every key
   * @param newLimits whether the spec is new to this leader
   * @param expectsFall whether a change was heard of that may lower a figure
   * @param changes how many changes it will have taken in
   */
  record Due(
      Set<String> keys, boolean whole, boolean newLimits, boolean expectsFall, long changes) {}

  private final Duration syncPeriod;
  private V1.@Nullable ResourceQuotaSpec countedSpec;
  private V1.@Nullable ResourceQuotaStatus knownStatus;
  private long changes;
  private long countedChanges;
  private Instant quietAt = Instant.MAX;
  private Instant routineAt = Instant.MAX;
  private Instant writableAt = Instant.EPOCH;
  private Set<String> owed = Set.of();
  private @Nullable Instant failingSince;

  CountSchedule(Duration syncPeriod) {
    this.syncPeriod = syncPeriod;
  }

  /** One of the quota's objects went, or costs something else now. */
  synchronized void objectsChanged() {
    changes++;
  }

  /** Takes in the quota as it is now, and says what to count. */
  synchronized Optional<Due> due(V1.ResourceQuota quota, Instant now) {
    if (knownStatus != null && !knownStatus.equals(quota.getStatus())) {
      quietAt = now.plus(LONGEST_CREATE);
    }
    knownStatus = quota.getStatus();
    boolean newLimits = !quota.getSpec().equals(countedSpec);
    if (newLimits || !now.isBefore(nextWholeCount())) {
      return Optional.of(
          new Due(
              quota.getSpec().getHardMap().keySet(),
              true,
              newLimits,
              newLimits || changes != countedChanges,
              changes));
    }
    return owed.isEmpty()
        ? Optional.empty()
        : Optional.of(new Due(owed, false, false, false, countedChanges));
  }

  /** Notes whether a count was complete, and returns for how long none has been. */
  synchronized Duration failingFor(Count count, Instant now) {
    failingSince =
        count.failures().isEmpty() ? null : Objects.requireNonNullElse(failingSince, now);
    return failingSince == null ? Duration.ZERO : Duration.between(failingSince, now);
  }

  /** The count begun at {@code now} is in {@code stored}. Until this is called, it stays due. */
  synchronized void published(Due due, Count count, V1.ResourceQuota stored, Instant now) {
    if (!stored.getStatus().equals(knownStatus)) {
      writableAt = now.plus(BETWEEN_WRITES);
    }
    knownStatus = stored.getStatus();
    owed = count.failures().keySet();
    if (due.whole()) {
      countedSpec = stored.getSpec();
      countedChanges = due.changes();
      routineAt = syncPeriod.isPositive() ? now.plus(syncPeriod) : Instant.MAX;
      // An earlier count may have dropped a charge in flight, so it does not stand in for that one.
      quietAt = now.isBefore(quietAt) ? quietAt : Instant.MAX;
    }
    routineAt = earliest(routineAt, count.lapse());
  }

  /** When to ask again. Failures are tried less often as they last. */
  synchronized Result next(Instant now) {
    Instant next = nextWholeCount();
    if (failingSince != null) {
      Duration wait = SHORTEST_RETRY.plus(Duration.between(failingSince, now).dividedBy(4));
      Instant retry = earliest(now.plus(wait), now.plus(LONGEST_RETRY));
      next = next.isAfter(now) ? earliest(next, retry) : now.plus(SHORTEST_RETRY);
    }
    return next.equals(Instant.MAX) ? Result.done() : Result.againAt(next);
  }

  private Instant nextWholeCount() {
    return earliest(
        earliest(quietAt, routineAt), changes == countedChanges ? Instant.MAX : writableAt);
  }

  private static Instant earliest(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }
}
