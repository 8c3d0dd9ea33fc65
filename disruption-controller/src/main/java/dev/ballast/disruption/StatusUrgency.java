package dev.ballast.disruption;

import dev.ballast.api.client.Pace;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudgetStatus;

/** What a new status means to the eviction API, and so how soon it is written. */
record StatusUrgency(PodDisruptionBudgetStatus before, PodDisruptionBudgetStatus after) {
  Pace pace() {
    if (allowsMore(before, after)) {
      return Pace.URGENT;
    }
    // An entry goes at once: a StatefulSet's next pod has the same name, and would be taken for it.
    if (after.getObservedGeneration() != before.getObservedGeneration()
        || after.getDisruptedPodsCount() < before.getDisruptedPodsCount()
        || Budget.syncFailure(before).isPresent() != Budget.syncFailure(after).isPresent()) {
      return Pace.NOW;
    }
    return allowsMore(after, before) ? Pace.WITHIN_A_SECOND : Pace.WHEN_THERE_IS_ROOM;
  }

  /** Whether it only opens the budget further. */
  boolean widens() {
    return allowsMore(after, before) && !allowsMore(before, after);
  }

  private static boolean allowsMore(
      PodDisruptionBudgetStatus one, PodDisruptionBudgetStatus other) {
    return one.getDisruptionsAllowed() > other.getDisruptionsAllowed()
        || (isMet(one) && !isMet(other))
        || (letsUnreadyPodsGo(one) && !letsUnreadyPodsGo(other));
  }

  private static boolean isMet(PodDisruptionBudgetStatus status) {
    return status.getCurrentHealthy() >= status.getDesiredHealthy();
  }

  /** The eviction API's test for a pod that is not ready, whatever disruptions are allowed. */
  static boolean letsUnreadyPodsGo(PodDisruptionBudgetStatus status) {
    return isMet(status) && status.getDesiredHealthy() > 0;
  }
}
