package dev.ballast.hpa.explain;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Timestamps;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.Triage;
import dev.ballast.hpa.guard.GuardRule;
import dev.ballast.hpa.metrics.Metric;
import dev.ballast.hpa.scaling.Behavior;
import dev.ballast.hpa.workload.TargetRef;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerStatus;
import io.kubernetes.client.proto.V2Autoscaling.MetricStatus;
import io.kubernetes.client.proto.V2Autoscaling.MetricTarget;
import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Explains an autoscaler from its spec and status, whichever manager wrote that. */
public final class AutoscalerExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Kinds.AUTOSCALER.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("hpa");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    HorizontalPodAutoscaler autoscaler = evidence.require(Kinds.AUTOSCALER, key);
    Diagnosis diagnosis = Diagnosis.of(autoscaler);
    List<Explanation.Line> details = new ArrayList<>();
    details.add(
        Explanation.Line.of("Target: " + TargetRef.of(autoscaler) + ", " + sizes(autoscaler)));
    details.add(new Explanation.Line("Metrics", metrics(autoscaler)));
    details.add(new Explanation.Line("Conditions", conditions(autoscaler.getStatus())));
    if (autoscaler.getStatus().hasLastScaleTime()) {
      details.add(
          Explanation.Line.of(
              "Last scaled at " + Timestamps.read(autoscaler.getStatus().getLastScaleTime())));
    }
    if (!GuardRule.guards(autoscaler)) {
      details.add(Explanation.Line.of("The replicas guard is off for this autoscaler"));
    }
    return new Explanation(diagnosis.verdict(), diagnosis.advice(), details, Map.of());
  }

  @Override
  public List<Explanation.Line> concerning(
      Evidence evidence, ResourceType type, Key workload, Map<String, String> podLabels) {
    return evidence.list(Kinds.AUTOSCALER, workload.namespace()).stream()
        .filter(it -> TargetRef.of(it).is(type) && TargetRef.of(it).key().equals(workload))
        .map(AutoscalerExplainer::summary)
        .toList();
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.AUTOSCALER,
        autoscaler -> {
          TargetRef target = TargetRef.of(autoscaler);
          return Diagnosis.fault(autoscaler.getStatus())
              .filter(fault -> !fault.reason().equals("ScalingDisabled"))
              .map(fault ->
                  new Finding(
                      Severity.DEGRADED,
                      type(),
                      Kinds.AUTOSCALER.metadata(autoscaler),
                      "Not scaling " + target,
                      Diagnosis.cause(fault, target)))
              .stream()
              .toList();
        });
  }

  private static Explanation.Line summary(HorizontalPodAutoscaler autoscaler) {
    List<Explanation.Line> lines = new ArrayList<>();
    lines.add(Explanation.Line.of(Diagnosis.of(autoscaler).verdict()));
    lines.addAll(metrics(autoscaler));
    return new Explanation.Line(
        "HorizontalPodAutoscaler " + autoscaler.getMetadata().getName() + ": " + sizes(autoscaler),
        lines);
  }

  private static String sizes(HorizontalPodAutoscaler autoscaler) {
    return "%d to %d replicas (%d now, %d desired)"
        .formatted(
            Behavior.minReplicas(autoscaler.getSpec()),
            autoscaler.getSpec().getMaxReplicas(),
            autoscaler.getStatus().getCurrentReplicas(),
            autoscaler.getStatus().getDesiredReplicas());
  }

  private static List<Explanation.Line> metrics(HorizontalPodAutoscaler autoscaler) {
    List<MetricStatus> statuses = autoscaler.getStatus().getCurrentMetricsList();
    List<Explanation.Line> lines = new ArrayList<>();
    for (Metric metric : Metric.of(autoscaler.getSpec())) {
      int index = lines.size();
      MetricValueStatus value =
          Metric.valueIn(
              index < statuses.size() ? statuses.get(index) : MetricStatus.getDefaultInstance());
      lines.add(Explanation.Line.of(metric + ": " + reading(metric, value)));
    }
    return lines;
  }

  private static String reading(Metric metric, MetricValueStatus value) {
    MetricTarget target = metric.target();
    if (metric.isUtilization()) {
      return against(
          value.hasAverageUtilization() ? value.getAverageUtilization() + "%" : "",
          target.getAverageUtilization() + "%");
    }
    return metric.isTotal()
        ? against(value.getValue().getString(), target.getValue().getString())
        : against(
            value.getAverageValue().getString(), target.getAverageValue().getString() + " a pod");
  }

  private static String against(String value, String target) {
    return (value.isEmpty() ? "unknown" : value) + ", target " + target;
  }

  private static List<Explanation.Line> conditions(HorizontalPodAutoscalerStatus status) {
    return status.getConditionsList().stream()
        .map(it ->
            Explanation.Line.of(
                "%s=%s %s: %s"
                    .formatted(it.getType(), it.getStatus(), it.getReason(), it.getMessage())))
        .toList();
  }
}
