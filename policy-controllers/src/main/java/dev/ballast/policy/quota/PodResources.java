package dev.ballast.policy.quota;

import io.kubernetes.client.proto.Resource;
import io.kubernetes.client.proto.V1;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a pod requests and is limited to, as admission reckons it. */
final class PodResources {
  private PodResources() {}

  static Map<String, Amount> requests(V1.Pod pod) {
    Map<String, Amount> total =
        total(
            pod,
            V1.ResourceRequirements::getRequestsMap,
            V1.ContainerStatus::getAllocatedResourcesMap);
    Amount.of(pod.getSpec().getOverheadMap())
        .forEach((name, overhead) -> total.merge(name, overhead, Amount::plus));
    return total;
  }

  static Map<String, Amount> limits(V1.Pod pod) {
    Map<String, Amount> total = total(pod, V1.ResourceRequirements::getLimitsMap, _ -> Map.of());
    Amount.of(pod.getSpec().getOverheadMap())
        .forEach((name, overhead) ->
            total.computeIfPresent(
                name, (_, limit) -> limit.isZero() ? limit : limit.plus(overhead)));
    return total;
  }

  /**
   * An init container runs beside only the sidecars before it. With sidecar 100m, init 500m and app
   * 200m, the pod needs the larger of 100m + 500m and 100m + 200m.
   */
  private static Map<String, Amount> total(
      V1.Pod pod,
      Function<V1.ResourceRequirements, Map<String, Resource.Quantity>> side,
      Function<V1.ContainerStatus, Map<String, Resource.Quantity>> allocated) {
    Function<V1.Container, Map<String, Amount>> running =
        container -> {
          Map<String, Amount> wanted = Amount.of(side.apply(container.getResources()));
          return statusOf(pod, container)
              .map(status ->
                  max(
                      isResizeInfeasible(pod) ? Map.of() : wanted,
                      max(
                          Amount.of(side.apply(status.getResources())),
                          Amount.of(allocated.apply(status)))))
              .orElse(wanted);
        };
    Map<String, Amount> sidecars = Map.of();
    Map<String, Amount> starting = Map.of();
    for (V1.Container init : pod.getSpec().getInitContainersList()) {
      if (init.getRestartPolicy().equals("Always")) {
        sidecars = sum(sidecars, running.apply(init));
      } else {
        starting = max(starting, sum(Amount.of(side.apply(init.getResources())), sidecars));
      }
    }
    Map<String, Amount> containers =
        pod.getSpec().getContainersList().stream().map(running).reduce(Map.of(), PodResources::sum);
    Map<String, Amount> total = max(sum(containers, sidecars), starting);
    total.putAll(Amount.of(side.apply(pod.getSpec().getResources())));
    return total;
  }

  /** The container's status, if that reports resources, which during a resize are the old ones. */
  private static Optional<V1.ContainerStatus> statusOf(V1.Pod pod, V1.Container container) {
    return Stream.concat(
            pod.getStatus().getContainerStatusesList().stream(),
            pod.getStatus().getInitContainerStatusesList().stream())
        .filter(status -> status.hasResources() && status.getName().equals(container.getName()))
        .findFirst();
  }

  private static boolean isResizeInfeasible(V1.Pod pod) {
    return pod.getStatus().getConditionsList().stream()
        .anyMatch(
            it -> it.getType().equals("PodResizePending") && it.getReason().equals("Infeasible"));
  }

  private static Map<String, Amount> sum(Map<String, Amount> one, Map<String, Amount> other) {
    return merged(one, other, Amount::plus);
  }

  private static Map<String, Amount> max(Map<String, Amount> one, Map<String, Amount> other) {
    return merged(one, other, Amount::max);
  }

  private static Map<String, Amount> merged(
      Map<String, Amount> one, Map<String, Amount> other, BinaryOperator<Amount> how) {
    Map<String, Amount> all = new HashMap<>(one);
    other.forEach((name, amount) -> all.merge(name, amount, how));
    return all;
  }
}
