package dev.ballast.hpa.scaling;

import dev.ballast.hpa.Settings;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.time.Instant;
import java.util.Optional;

/** An outcome from metrics, and the history after it. */
public record Decision(ScaleOutcome outcome, History history) {
  public static Decision of(
      HorizontalPodAutoscaler autoscaler,
      int current,
      Demand demand,
      History past,
      Settings settings,
      Instant now) {
    Optional<Warning> obstacle = demand.obstacle(current);
    if (obstacle.isPresent()) {
      return new Decision(
          ScaleOutcome.inactive(current, obstacle.get(), demand.statuses(), demand.faults()), past);
    }
    var behavior = new Behavior(autoscaler.getSpec(), settings.downscaleWindow());
    History history = past;
    if (past.proposals().isEmpty() && !isAtRest(autoscaler, behavior, current, demand, now)) {
      // Whoever ran it before may have seen a peak a moment ago, so the present size starts the
      // window.
      history = past.proposed(current, behavior.memory(), now);
    }
    Behavior.Step step = behavior.step(current, demand.replicas(), history, now);
    return new Decision(
        ScaleOutcome.byMetrics(current, demand, step),
        history.proposed(demand.replicas(), behavior.memory(), now));
  }

  /**
   * Whether the last manager had no window open, and a limit keeps the size as it is. Opening one
   * would then change no size, but rewrite the conditions of every idle autoscaler at a handover.
   */
  private static boolean isAtRest(
      HorizontalPodAutoscaler autoscaler,
      Behavior behavior,
      int current,
      Demand demand,
      Instant now) {
    return Condition.in(autoscaler.getStatus(), Condition.ABLE)
            .filter(Condition.READY::means)
            .isPresent()
        && behavior.step(current, demand.replicas(), History.NONE, now).replicas() == current;
  }
}
