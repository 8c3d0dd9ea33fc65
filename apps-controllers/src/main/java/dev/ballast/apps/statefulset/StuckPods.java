package dev.ballast.apps.statefulset;

import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the pod of a broken template that a rollout would wait on for ever, although the template
 * has since been fixed. A pod of the current revision that has run may be recovering, say by
 * replaying a log, so it is never stuck.
 */
final class StuckPods {
  private StuckPods() {}

  /**
   * The lowest stuck pod, unless a pod is terminating or the fixed template has yet to prove good.
   */
  static Optional<Pod> replaceable(Replicas replicas, Predicate<Pod> neverStarted) {
    boolean unsettled =
        replicas.pods().values().stream()
            .anyMatch(pod ->
                pod.metadata().isDeleting()
                    || (replicas.isUpdated(pod) && !replicas.isAvailable(pod)));
    if (unsettled || !replicas.set().rolls()) {
      return Optional.empty();
    }
    return replicas.wanted().entrySet().stream()
        .filter(it -> replicas.revisionFor(it.getKey()).equals(replicas.update()))
        .map(Map.Entry::getValue)
        .filter(pod -> !Replicas.isReady(pod) && !replicas.isUpdated(pod))
        .filter(pod ->
            !Replicas.revisionOf(pod).equals(replicas.current())
                || (pod.phase() == Pod.Phase.PENDING && neverStarted.test(pod)))
        .findFirst();
  }

  /** Asks the server, because the cache holds no container's state. */
  static Predicate<Pod> neverStarted(Reader reader) {
    return pod ->
        reader
            .get(Kinds.WHOLE_POD, pod.metadata().key())
            .filter(it -> it.getMetadata().getUid().equals(pod.metadata().uid()))
            .filter(it -> !hasStarted(it.getStatus()))
            .isPresent();
  }

  static boolean hasStarted(V1.PodStatus status) {
    return Stream.concat(
            status.getInitContainerStatusesList().stream(),
            status.getContainerStatusesList().stream())
        .anyMatch(it ->
            it.getState().hasRunning()
                || it.getState().hasTerminated()
                || it.getLastState().hasTerminated()
                || it.getRestartCount() > 0);
  }
}
