package dev.ballast.hpa.scaling;

import dev.ballast.hpa.metrics.Quantities;
import io.kubernetes.client.proto.V2Autoscaling.HPAScalingRules;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerBehavior;

/** How far below and above 1 the ratio of a metric to its target may be with nothing scaled. */
record Tolerance(double down, double up) {
  static Tolerance of(HorizontalPodAutoscalerBehavior behavior, double fallback) {
    return new Tolerance(
        side(behavior.getScaleDown(), fallback), side(behavior.getScaleUp(), fallback));
  }

  private static double side(HPAScalingRules rules, double fallback) {
    return rules.hasTolerance() ? Quantities.millis(rules.getTolerance()) / 1000.0 : fallback;
  }

  boolean covers(double ratio) {
    return 1 - down <= ratio && ratio <= 1 + up;
  }
}
