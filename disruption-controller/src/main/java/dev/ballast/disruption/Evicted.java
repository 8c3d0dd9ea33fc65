package dev.ballast.disruption;

import dev.ballast.api.Result;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudgetStatus;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A budget's evictions of the last two minutes, by pod name, whether or not its status still lists
 * them.
 *
 * <p>An entry leaves {@code disruptedPods} when the cache lacks the pod. But a cache that is behind
 * may have yet to show that pod, and will then show it ready for a while before it shows it gone.
 */
record Evicted(Map<String, Instant> times) {
  static final Evicted NONE = new Evicted(Map.of());

  Evicted plus(PodDisruptionBudgetStatus status, Instant now) {
    Map<String, Instant> recent = new HashMap<>(times);
    status.getDisruptedPodsMap().forEach((pod, time) -> recent.put(pod, Timestamps.read(time)));
    recent.values().removeIf(time -> !time.plus(Budget.EVICTION_TIMEOUT).isAfter(now));
    return recent.isEmpty() ? NONE : new Evicted(recent);
  }

  /** A pod from the second of the eviction is taken for its replacement, under the same name. */
  boolean includes(Pod pod) {
    Instant time = times.get(pod.metadata().name());
    return time != null && pod.metadata().created().isBefore(time);
  }

  /** When the first of these pods that it includes counts again, should it never be deleted. */
  Result nextExpiry(List<Pod> pods) {
    return pods.stream()
        .filter(pod -> !pod.metadata().isDeleting() && includes(pod))
        .map(pod ->
            Objects.requireNonNull(times.get(pod.metadata().name())).plus(Budget.EVICTION_TIMEOUT))
        .map(Result::againAt)
        .reduce(Result.done(), Result::or);
  }
}
