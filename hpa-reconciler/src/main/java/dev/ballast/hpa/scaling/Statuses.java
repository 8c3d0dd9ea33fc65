package dev.ballast.hpa.scaling;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Timestamps;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.metrics.Quantities;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerCondition;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerStatus;
import io.kubernetes.client.proto.V2Autoscaling.MetricStatus;
import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns outcomes into an autoscaler's status, changing no more than they require. */
public final class Statuses {
  private Statuses() {}

  /**
   * The status after {@code outcome}.
   *
   * @param said the conditions of this process's previous outcome. Another manager's wording of a
   *     condition stays until there is something new to say, so a takeover writes nothing.
   */
  public static HorizontalPodAutoscalerStatus after(
      HorizontalPodAutoscalerStatus old, ScaleOutcome outcome, List<Condition> said, Instant now) {
    var next = old.toBuilder();
    outcome.current().ifPresent(next::setCurrentReplicas);
    outcome.desired().ifPresent(next::setDesiredReplicas);
    if (outcome.rescales()) {
      next.setLastScaleTime(Timestamps.of(now));
    }
    if (outcome.current().isPresent()) {
      next.clearCurrentMetrics().addAllCurrentMetrics(outcome.metrics());
    }
    Map<String, Condition> latest = new LinkedHashMap<>();
    outcome.conditions().forEach(condition -> latest.put(condition.type(), condition));
    var conditions =
        Conditions.of(
            old.getConditionsList(), HorizontalPodAutoscalerCondition.getDefaultInstance(), now);
    for (Condition condition : latest.values()) {
      boolean news = !said.isEmpty() && !said.contains(condition);
      if (news || Condition.in(old, condition.type()).filter(condition::means).isEmpty()) {
        conditions.describe(
            condition.type(),
            Conditions.status(condition.holds()),
            condition.reason(),
            condition.message());
      }
    }
    return next.clearConditions().addAllConditions(conditions.list()).build();
  }

  /** How soon {@code next} must be written; empty if it says the same as {@code old}. */
  public static Optional<Pace> pace(
      HorizontalPodAutoscalerStatus old, HorizontalPodAutoscalerStatus next) {
    if (!outcome(old).equals(outcome(next))) {
      return Optional.of(Pace.NOW);
    }
    return readings(old).equals(readings(next))
        ? Optional.empty()
        : Optional.of(Pace.WHEN_THERE_IS_ROOM);
  }

  private static List<?> outcome(HorizontalPodAutoscalerStatus status) {
    return List.of(
        status.getObservedGeneration(),
        status.getCurrentReplicas(),
        status.getDesiredReplicas(),
        Timestamps.read(status.getLastScaleTime()),
        status.getConditionsList().stream().map(Condition::of).toList());
  }

  // By number, because the server respells quantities.
  private static List<?> readings(HorizontalPodAutoscalerStatus status) {
    return status.getCurrentMetricsList().stream()
        .map(metric -> {
          MetricValueStatus value = Metric.valueIn(metric);
          return List.of(
              metric.getType(),
              name(metric),
              value.hasValue() ? Quantities.millis(value.getValue()) : -1,
              value.hasAverageValue() ? Quantities.millis(value.getAverageValue()) : -1,
              value.hasAverageUtilization() ? value.getAverageUtilization() : -1);
        })
        .toList();
  }

  // All parts but one source's are empty.
  private static String name(MetricStatus metric) {
    return metric.getResource().getName()
        + metric.getContainerResource().getName()
        + metric.getContainerResource().getContainer()
        + metric.getPods().getMetric().getName()
        + metric.getObject().getMetric().getName()
        + metric.getExternal().getMetric().getName();
  }
}
