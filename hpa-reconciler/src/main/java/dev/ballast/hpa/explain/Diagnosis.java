package dev.ballast.hpa.explain;

import dev.ballast.api.triage.RootCause;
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
  private static final String METRICS_API = "apiservice/v1beta1.metrics.k8s.io";

  static Diagnosis of(HorizontalPodAutoscaler autoscaler) {
    HorizontalPodAutoscalerStatus status = autoscaler.getStatus();
    TargetRef target = TargetRef.of(autoscaler);
    if (status.getConditionsCount() == 0) {
      return new Diagnosis(
          "No controller has looked at this autoscaler yet",
          List.of("Check that a manager runs horizontal-pod-autoscaler-controller"));
    }
    return fault(status)
        .map(fault -> {
          RootCause cause = cause(fault, target);
          return new Diagnosis(
              "Not scaling %s (%s): %s".formatted(target, fault.reason(), cause.text()),
              List.of(cause.next()));
        })
        .orElseGet(() -> working(status, target));
  }

  /** The condition that keeps it from scaling. */
  static Optional<Condition> fault(HorizontalPodAutoscalerStatus status) {
    return Stream.of(Condition.ABLE, Condition.ACTIVE)
        .flatMap(type -> Condition.in(status, type).stream())
        .filter(condition -> !condition.holds())
        .findFirst();
  }

  /** Each manager has its own words for an API that is not registered, or does not answer. */
  static RootCause cause(Condition fault, TargetRef target) {
    String message = fault.message();
    if (fault.reason().endsWith("ResourceMetric")) {
      if (message.contains("404 page not found")
          || message.contains("could not find the requested resource")) {
        return new RootCause(
            METRICS_API,
            "metrics-server is missing: the cluster does not serve metrics.k8s.io",
            "Install metrics-server, and check it with kubectl top nodes");
      }
      if (message.contains("unable to handle the request")
          || message.contains("service unavailable")) {
        return new RootCause(
            METRICS_API,
            "metrics-server does not answer",
            "kubectl describe apiservice v1beta1.metrics.k8s.io");
      }
    }
    return RootCause.of(message, cure(fault, target));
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
