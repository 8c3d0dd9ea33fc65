package dev.ballast.hpa.scaling;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.hpa.metrics.Quantities;
import io.kubernetes.client.proto.Resource.Quantity;
import io.kubernetes.client.proto.V1;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Completes the requests of pods that have pod-level ones: such a pod is measured against all that
 * the scheduler reserves for it. That takes whole pods, so their cache opens with the first one.
 */
public final class PodLevelRequests {
  private static final Kind<Reserved> RESERVED =
      Kinds.WHOLE_POD.projectedWith(
          (metadata, pod) -> new Reserved(metadata, reserved(pod.getSpec())));

  private final Caches caches;

  private record Reserved(Metadata metadata, Map<String, String> requests) implements Described {}

  @Inject
  PodLevelRequests(Caches caches) {
    this.caches = caches;
  }

  /** The pods, with their totals for pod-level requests. Empty while one of those is not known. */
  public Optional<List<Pod>> completed(List<Pod> pods) {
    List<Pod> completed = new ArrayList<>(pods.size());
    for (Pod pod : pods) {
      if (pod.requests().pod().isEmpty()) {
        completed.add(pod);
        continue;
      }
      Cache<Reserved> cache = caches.of(RESERVED);
      Optional<Reserved> reserved = cache.get(pod.metadata().key());
      if (reserved.isEmpty()) {
        return Optional.empty();
      }
      completed.add(with(pod, reserved.get().requests()));
    }
    return Optional.of(completed);
  }

  /** The pod-level requests, or for other resources the containers' peak, plus the overhead. */
  static Map<String, String> reserved(V1.PodSpec spec) {
    if (spec.getResources().getRequestsCount() == 0) {
      return Map.of();
    }
    Map<String, Long> running = new HashMap<>();
    Map<String, Long> peak = new HashMap<>();
    for (V1.Container init : spec.getInitContainersList()) {
      // A sidecar stays, beside all that starts after it.
      Map<String, Long> during =
          init.getRestartPolicy().equals("Always") ? running : new HashMap<>(running);
      add(during, init.getResources().getRequestsMap());
      during.forEach((resource, millis) -> peak.merge(resource, millis, Math::max));
    }
    spec.getContainersList().forEach(it -> add(running, it.getResources().getRequestsMap()));
    running.forEach((resource, millis) -> peak.merge(resource, millis, Math::max));
    peak.keySet().removeAll(spec.getResources().getRequestsMap().keySet());
    add(peak, spec.getResources().getRequestsMap());
    add(peak, spec.getOverheadMap());
    Map<String, String> totals = new HashMap<>();
    peak.forEach((resource, millis) -> totals.put(resource, Quantities.of(millis).getString()));
    return Map.copyOf(totals);
  }

  private static void add(Map<String, Long> sums, Map<String, Quantity> requests) {
    requests.forEach(
        (resource, amount) -> sums.merge(resource, Quantities.millis(amount), Long::sum));
  }

  private static Pod with(Pod pod, Map<String, String> totals) {
    return new Pod(
        pod.metadata(),
        pod.node(),
        pod.phase(),
        pod.started(),
        pod.ready(),
        pod.readySince(),
        pod.restarts(),
        pod.sidecarRestarts(),
        pod.deletionCost(),
        new Pod.Requests(totals, pod.requests().containers()),
        pod.trouble(),
        pod.disruption());
  }
}
