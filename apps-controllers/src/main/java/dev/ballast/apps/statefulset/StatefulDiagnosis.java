package dev.ballast.apps.statefulset;

import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a StatefulSet is doing or waiting for, and what its owner can do about it. */
record StatefulDiagnosis(String state, List<String> advice) {
  /** A pod's label holds its revision's name: the set's, a dash and up to ten characters. */
  private static final int LONGEST_LABEL = 63;

  static StatefulDiagnosis of(
      Replicas replicas, Map<String, PersistentVolumeClaim> claims, Predicate<Pod> neverStarted) {
    StatefulSpec set = replicas.set();
    if (set.metadata().isDeleting()) {
      return said("It is being deleted, so replaces no pod");
    }
    if (!set.isObserved()) {
      return said(
          "Its newest spec is not yet observed",
          "If that lasts, read its events, and check that a controller-manager runs");
    }
    Step step = Step.next(replicas, new Step.Circumstances(Pod::isFinished, neverStarted, false));
    Optional<Pod> stuck = StuckPods.replaceable(replicas, neverStarted);
    if (step.awaited().isPresent() && stuck.isPresent()) {
      return stuck(set, stuck.get());
    }
    if (!step.create().isEmpty()) {
      return missing(replicas, set.ordinal(step.create().getFirst()), claims);
    }
    return step.awaited()
        .map(pod -> awaiting(replicas, pod))
        .orElseGet(() ->
            step.acts()
                ? said(
                    "Pod " + step.delete().getFirst().metadata().name() + " is next to be deleted")
                : atRest(replicas));
  }

  private static StatefulDiagnosis stuck(StatefulSpec set, Pod pod) {
    String namespace = set.metadata().namespace();
    String name = pod.metadata().name();
    return said(
        "Stuck: pod " + name + " is not ready, and keeps an outdated template until it is deleted",
        "Delete it, and it comes back with the new template: kubectl delete pod -n %s %s"
            .formatted(namespace, name),
        "Or have such pods replaced: kubectl annotate -n %s sts/%s %s=true"
            .formatted(namespace, set.metadata().name(), StatefulSpec.REPLACE_STUCK_PODS));
  }

  private static StatefulDiagnosis missing(
      Replicas replicas, Ordinal ordinal, Map<String, PersistentVolumeClaim> claims) {
    StatefulSpec set = replicas.set();
    String state = "Pod " + ordinal.podName() + " is not created yet";
    if (replicas.update().length() > LONGEST_LABEL) {
      return said(
          state + ": its revision's name is too long for a label",
          "Give the set a name of at most 52 characters");
    }
    return set.claimTemplates().stream()
        .flatMap(template -> Stream.ofNullable(claims.get(ordinal.claimName(template))))
        .flatMap(
            claim -> Retention.of(set).obstacle(Metadata.of(claim.getMetadata()), ordinal).stream())
        .findFirst()
        .map(obstacle ->
            said(
                state + ": " + obstacle,
                "If the claim stays, check its finalizers and what still uses it"))
        .orElse(said(state, "If that lasts, the set's FailedCreate event names the cause"));
  }

  private static StatefulDiagnosis awaiting(Replicas replicas, Pod pod) {
    String name = pod.metadata().name();
    Instant deadline = pod.metadata().deleted();
    if (deadline == null) {
      return said("Waiting for pod " + name + " to become available");
    }
    String state =
        "Waiting for pod "
            + name
            + " to terminate"
            + (pod.node().isEmpty() ? "" : " on node " + pod.node());
    return deadline.isAfter(replicas.now())
        ? said(state)
        : said(
            state,
            "Its grace period is over: check its node and its finalizers. Force the delete only"
                + " once the node is off, or two pods may use one disk");
  }

  private static StatefulDiagnosis atRest(Replicas replicas) {
    StatefulSpec set = replicas.set();
    List<Pod> outdated =
        replicas.wanted().values().stream().filter(pod -> !replicas.isUpdated(pod)).toList();
    if (outdated.isEmpty()) {
      return said(
          replicas.pods().values().stream().allMatch(replicas::isHealthy)
              ? "Healthy"
              : "Not all pods are available");
    }
    String state =
        "%d of %d pods have an older template".formatted(outdated.size(), set.replicas());
    return set.rolls()
        ? said(
            state + ", behind partition " + set.partition(),
            "Lower spec.updateStrategy.rollingUpdate.partition to update them")
        : said(
            state + ", which " + set.strategy() + " leaves them",
            "Delete them one at a time: kubectl delete pod -n %s %s"
                .formatted(set.metadata().namespace(), outdated.getLast().metadata().name()));
  }

  private static StatefulDiagnosis said(String state, String... advice) {
    return new StatefulDiagnosis(state, List.of(advice));
  }
}
