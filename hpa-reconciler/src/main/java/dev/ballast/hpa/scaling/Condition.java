package dev.ballast.hpa.scaling;

import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerCondition;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerStatus;
import java.util.Optional;

/** One of an autoscaler's three conditions, without its time. */
public record Condition(String type, boolean holds, String reason, String message) {
  public static final String ABLE = "AbleToScale";
  public static final String ACTIVE = "ScalingActive";
  public static final String LIMITED = "ScalingLimited";

  static final Condition GOT_SCALE =
      new Condition(ABLE, true, "SucceededGetScale", "the target's size is known");
  static final Condition READY =
      new Condition(ABLE, true, "ReadyForNewScale", "no stabilization window holds the size back");
  static final Condition UP_STABILIZED =
      new Condition(
          ABLE,
          true,
          "ScaleUpStabilized",
          "the metrics asked for fewer pods within the stabilization window");
  static final Condition DOWN_STABILIZED =
      new Condition(
          ABLE,
          true,
          "ScaleDownStabilized",
          "the metrics asked for more pods within the stabilization window");
  static final Condition DISABLED =
      new Condition(
          ACTIVE,
          false,
          "ScalingDisabled",
          "the target has 0 replicas, which turns autoscaling off");
  static final Condition WITHIN_RANGE =
      new Condition(LIMITED, false, "DesiredWithinRange", "no limit applies");
  static final Condition TOO_FEW =
      new Condition(
          LIMITED, true, "TooFewReplicas", "the metrics ask for fewer pods than minReplicas");
  public static final Condition TOO_MANY =
      new Condition(
          LIMITED, true, "TooManyReplicas", "the metrics ask for more pods than maxReplicas");
  static final Condition UP_LIMIT =
      new Condition(
          LIMITED,
          true,
          "ScaleUpLimit",
          "the metrics ask for faster growth than the scaling policies allow");
  static final Condition DOWN_LIMIT =
      new Condition(
          LIMITED,
          true,
          "ScaleDownLimit",
          "the metrics ask for faster shrinking than the scaling policies allow");

  static Condition failed(String type, Warning cause) {
    return new Condition(type, false, cause.reason(), cause.message());
  }

  public static Optional<Condition> in(HorizontalPodAutoscalerStatus status, String type) {
    return Conditions.find(status.getConditionsList(), type).map(Condition::of);
  }

  static Condition of(HorizontalPodAutoscalerCondition model) {
    return new Condition(
        model.getType(), model.getStatus().equals("True"), model.getReason(), model.getMessage());
  }

  /** Whether the two differ in their wording at most. */
  public boolean means(Condition other) {
    return type.equals(other.type) && holds == other.holds && reason.equals(other.reason);
  }
}
