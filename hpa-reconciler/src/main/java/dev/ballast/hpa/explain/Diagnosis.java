package dev.ballast.hpa.explain;

import dev.ballast.hpa.scaling.Condition;
import dev.ballast.hpa.workload.TargetRef;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How an autoscaler is doing by its conditions, and what to do about it. */
record Diagnosis(String verdict, List<String> advice) {
  static Diagnosis of(HorizontalPodAutoscaler autoscaler) {
    HorizontalPodAutoscalerStatus status = autoscaler.getStatus();
    TargetRef target = TargetRef.of(autoscaler);
    if (status.getConditionsCount() == 0) {
      return new Diagnosis(
          "No controller has looked at this autoscaler yet",
          List.of("Check that a manager runs horizontal-pod-autoscaler-controller"));
    }
    return Stream.of(Condition.ABLE, Condition.ACTIVE)
        .flatMap(type -> Condition.in(status, type).stream())
        .filter(condition -> !condition.holds())
        .findFirst()
        .map(fault ->
            new Diagnosis(
                "Not scaling %s (%s): %s".formatted(target, fault.reason(), fault.message()),
                List.of(cure(fault, target))))
        .orElseGet(() -> working(status, target));
  }

  private static Diagnosis working(HorizontalPodAutoscalerStatus status, TargetRef target) {
    int size = status.getDesiredReplicas();
    String state =
        size == status.getCurrentReplicas()
            ? "%s stays at %d replicas".formatted(target, size)
            : "%s is going from %d to %d replicas"
                .formatted(target, status.getCurrentReplicas(), size);
    Optional<Condition> limit =
        Condition.in(status, Condition.LIMITED)
            .filter(Condition::holds)
            .or(() ->
                Condition.in(status, Condition.ABLE)
                    .filter(it -> it.reason().endsWith("Stabilized")));
    List<String> advice = new ArrayList<>();
    if (limit.filter(Condition.TOO_MANY::means).isPresent()) {
      advice.add("Raise maxReplicas, or give each pod more capacity");
    }
    if (status.getCurrentMetricsList().stream().anyMatch(metric -> metric.getType().isEmpty())) {
      advice.add("Repair or remove the metric that is unknown: until then nothing is scaled down");
    }
    return new Diagnosis(
        state + limit.map(it -> " (" + it.reason() + "): " + it.message()).orElse(""), advice);
  }

  private static String cure(Condition fault, TargetRef target) {
    if (fault.message().contains("missing request for")) {
      return "Give every container a request for that resource, or use an AverageValue target";
    }
    return switch (fault.reason()) {
      case "FailedGetScale" ->
          "Check that scaleTargetRef names an object that exists and has /scale";
      case "FailedUpdateScale" ->
          "Check the permissions, policies and webhooks on the /scale of " + target;
      case "ScalingDisabled" -> "Scale " + target + " to 1 or more to resume autoscaling";
      case "AmbiguousSelector" ->
          "Delete one of the autoscalers, or give their targets selectors that do not overlap";
      case "InvalidSelector" ->
          "Have the target publish its pod selector in /scale (a CRD's labelSelectorPath)";
      case "FailedGetResourceMetric", "FailedGetContainerResourceMetric" ->
          "Check that the pods are ready and that metrics-server has them: kubectl top pods -n "
              + target.key().namespace();
      case "FailedListPods" -> "See the manager's log for why its watch of pods fails";
      case "InvalidMetricSourceType" -> "Correct the autoscaler's metrics";
      default -> "Check the metric's name and selector, and its adapter: kubectl get apiservices";
    };
  }
}
