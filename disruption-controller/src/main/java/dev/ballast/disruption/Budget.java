package dev.ballast.disruption;

import static java.util.stream.Collectors.joining;

import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.object.Timestamps;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.Meta.Condition;
import io.kubernetes.client.proto.Meta.Time;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudget;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudgetStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A budget's status as its pods show it now, and what is wrong with it. */
record Budget(PodDisruptionBudgetStatus status, List<Trouble> troubles) {
  /** How long a granted eviction counts against the budget if its pod is not deleted. */
  static final Duration EVICTION_TIMEOUT = Duration.ofMinutes(2);

  private static final String CONDITION = "DisruptionAllowed";
  private static final String SYNC_FAILED = "SyncFailed";
  private static final String CLOSED = "The expected number of pods is unknown. ";
  private static final int CAUSES_SHOWN = 5;

  /** The budget's selector; empty if it has none, and so selects no pod. */
  static Optional<Selector> selector(PodDisruptionBudget budget) {
    return budget.getSpec().hasSelector()
        ? Optional.of(Selector.of(budget.getSpec().getSelector()))
        : Optional.empty();
  }

  static Budget of(
      PodDisruptionBudget budget,
      Rule rule,
      ExpectedPods expectation,
      Evicted evicted,
      Instant now) {
    List<Trouble> troubles = new ArrayList<>(expectation.troubles());
    if (troubles.stream().anyMatch(Trouble::closes)) {
      return closed(budget, troubles, now);
    }
    Map<String, Time> evictions = budget.getStatus().getDisruptedPodsMap();
    Map<String, Time> pending = new HashMap<>();
    int healthy = 0;
    int expired = 0;
    for (Pod pod : expectation.counted()) {
      if (pod.metadata().isDeleting()) {
        continue;
      }
      Time granted = evictions.get(pod.metadata().name());
      // A pod that is newer than the eviction only has the evicted pod's name.
      if (granted != null && !pod.metadata().created().isAfter(Timestamps.read(granted))) {
        if (expiry(granted).isAfter(now)) {
          pending.put(pod.metadata().name(), granted);
          continue;
        }
        expired++;
      }
      healthy += pod.ready() && !evicted.includes(pod) ? 1 : 0;
    }
    if (expired > 0) {
      troubles.add(Trouble.notDeleted(expired));
    }
    int desired = rule.desiredHealthy(expectation.expected());
    int allowed = expectation.expected() == 0 ? 0 : Math.max(0, healthy - desired);
    var status =
        budget.getStatus().toBuilder()
            .setObservedGeneration(budget.getMetadata().getGeneration())
            .setExpectedPods(expectation.expected())
            .setDesiredHealthy(desired)
            .setCurrentHealthy(healthy)
            .setDisruptionsAllowed(allowed)
            .clearDisruptedPods()
            .putAllDisruptedPods(pending);
    String reason = allowed > 0 ? "SufficientPods" : "InsufficientPods";
    return new Budget(withCondition(status, reason, "", now), troubles);
  }

  /** The fail-safe: no disruption is allowed, and the other numbers stay as they were. */
  static Budget closed(PodDisruptionBudget budget, List<Trouble> troubles, Instant now) {
    String causes =
        troubles.stream()
            .filter(Trouble::closes)
            .sorted(Comparator.comparing(Trouble::cause))
            .limit(CAUSES_SHOWN)
            .map(Trouble::message)
            .collect(joining("; "));
    // Another manager's words for the failure stay, so that a takeover writes nothing.
    String message =
        syncFailure(budget.getStatus())
            .filter(it -> !it.startsWith(CLOSED))
            .orElse(CLOSED + causes);
    var status = budget.getStatus().toBuilder().setDisruptionsAllowed(0);
    return new Budget(withCondition(status, SYNC_FAILED, message, now), troubles);
  }

  /** The message of a status that the fail-safe has closed. */
  static Optional<String> syncFailure(PodDisruptionBudgetStatus status) {
    return status.getConditionsList().stream()
        .filter(it -> it.getType().equals(CONDITION) && it.getReason().equals(SYNC_FAILED))
        .map(Condition::getMessage)
        .findFirst();
  }

  /** When the next pending eviction times out. */
  Optional<Instant> nextExpiry(Instant now) {
    return status.getDisruptedPodsMap().values().stream()
        .map(Budget::expiry)
        .filter(now::isBefore)
        .min(Comparator.naturalOrder());
  }

  private static Instant expiry(Time granted) {
    return Timestamps.read(granted).plus(EVICTION_TIMEOUT);
  }

  private static PodDisruptionBudgetStatus withCondition(
      PodDisruptionBudgetStatus.Builder status, String reason, String message, Instant now) {
    var conditions =
        Conditions.of(status.getConditionsList(), Condition.getDefaultInstance(), now)
            .describe(
                CONDITION, Conditions.status(status.getDisruptionsAllowed() > 0), reason, message)
            .edit(
                CONDITION,
                it -> it.toBuilder().setObservedGeneration(status.getObservedGeneration()).build());
    return status.clearConditions().addAllConditions(conditions.list()).build();
  }
}
