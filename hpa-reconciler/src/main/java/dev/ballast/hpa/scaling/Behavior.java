package dev.ballast.hpa.scaling;

import io.kubernetes.client.proto.V2Autoscaling.HPAScalingPolicy;
import io.kubernetes.client.proto.V2Autoscaling.HPAScalingRules;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * How far an autoscaler follows its metrics in one step: stabilization, then policies and range.
 *
 * @param defaultDownWindow for a spec that names no window for scaling down
 */
public record Behavior(HorizontalPodAutoscalerSpec spec, Duration defaultDownWindow) {
  /** The size to go to, and the conditions that say what held it back. */
  record Step(int replicas, Condition stabilized, Condition limited) {}

  Step step(int current, int proposal, History history, Instant now) {
    int highest = history.proposalsWithin(downWindow(), now).reduce(proposal, Math::max);
    int lowest = history.proposalsWithin(upWindow(), now).reduce(proposal, Math::min);
    int stable = spec.hasBehavior() ? Math.clamp(current, lowest, highest) : highest;
    Condition stabilized = Condition.READY;
    if (stable != proposal) {
      stabilized =
          spec.hasBehavior() && proposal >= current
              ? Condition.UP_STABILIZED
              : Condition.DOWN_STABILIZED;
    }

    int ceiling = ceiling(current, history, now);
    if (stable > Math.min(ceiling, spec.getMaxReplicas())) {
      return ceiling < spec.getMaxReplicas()
          ? new Step(ceiling, stabilized, Condition.UP_LIMIT)
          : new Step(spec.getMaxReplicas(), stabilized, Condition.TOO_MANY);
    }
    int floor = floor(current, history, now);
    if (stable < Math.max(floor, minReplicas(spec))) {
      return floor > minReplicas(spec)
          ? new Step(floor, stabilized, Condition.DOWN_LIMIT)
          : new Step(minReplicas(spec), stabilized, Condition.TOO_FEW);
    }
    return new Step(stable, stabilized, Condition.WITHIN_RANGE);
  }

  /** How long a proposal matters. */
  Duration memory() {
    return Collections.max(List.of(upWindow(), downWindow()));
  }

  public static int minReplicas(HorizontalPodAutoscalerSpec spec) {
    return spec.hasMinReplicas() ? spec.getMinReplicas() : 1;
  }

  /** The size within the spec's range that is nearest to {@code replicas}. */
  public static int inRange(HorizontalPodAutoscalerSpec spec, int replicas) {
    return Math.clamp(replicas, minReplicas(spec), spec.getMaxReplicas());
  }

  private Duration upWindow() {
    return Duration.ofSeconds(spec.getBehavior().getScaleUp().getStabilizationWindowSeconds());
  }

  private Duration downWindow() {
    HPAScalingRules down = spec.getBehavior().getScaleDown();
    return down.hasStabilizationWindowSeconds()
        ? Duration.ofSeconds(down.getStabilizationWindowSeconds())
        : defaultDownWindow;
  }

  private int ceiling(int current, History history, Instant now) {
    long room =
        spec.hasBehavior()
            ? room(spec.getBehavior().getScaleUp(), 1, current, history, now)
            : Math.max(current, 4L - current);
    return Math.clamp(current + room, 0, Integer.MAX_VALUE);
  }

  private int floor(int current, History history, Instant now) {
    return Math.clamp(
        current - room(spec.getBehavior().getScaleDown(), -1, current, history, now),
        0,
        Integer.MAX_VALUE);
  }

  /**
   * How many pods the policies still let be added ({@code direction} 1) or removed (-1). Each
   * counts from the size at the start of its period: if 80 became 76 within it, 10% leaves room for
   * 4 more.
   */
  private static long room(
      HPAScalingRules rules, int direction, int current, History history, Instant now) {
    if (rules.getSelectPolicy().equals("Disabled")) {
      return 0;
    }
    var rooms =
        rules.getPoliciesList().stream()
            .mapToLong(policy -> {
              long start =
                  (long) current
                      - history.changeWithin(Duration.ofSeconds(policy.getPeriodSeconds()), now);
              return Math.max(0, direction * (reach(policy, direction, start) - current));
            });
    return (rules.getSelectPolicy().equals("Min") ? rooms.min() : rooms.max())
        .orElse(Integer.MAX_VALUE);
  }

  private static long reach(HPAScalingPolicy policy, int direction, long start) {
    if (!policy.getType().equals("Percent")) {
      return start + (long) direction * policy.getValue();
    }
    // In doubles, as under the stock manager: 10% on 50 gives 56.
    double size = start * (1 + direction * (policy.getValue() / 100.0));
    return (long) (direction > 0 ? Math.ceil(size) : size);
  }
}
