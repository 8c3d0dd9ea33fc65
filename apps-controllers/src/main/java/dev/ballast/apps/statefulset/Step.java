package dev.ballast.apps.statefulset;

import dev.ballast.api.object.Pod;
import dev.ballast.support.PodRequests;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * What a StatefulSet does next. It fills its ordinals, then removes the condemned, then updates,
 * and each phase waits for the one before.
 *
 * @param create the ordinals that get a pod
 * @param delete the pods that go
 * @param awaited the pod that holds the set up, if one does
 */
record Step(Phase phase, List<Integer> create, List<Pod> delete, Optional<Pod> awaited) {
  enum Phase {
    FILL,
    SCALE_DOWN,
    REPLACE_STUCK,
    UPDATE,
    SETTLED
  }

  /**
   * What the decision rests on besides the set and its pods.
   *
   * @param backingOff whether a finished pod must stay for now
   * @param neverStarted whether none of a pending pod's containers has ever run
   * @param honoursMaxUnavailable whether that field's feature gate is on
   */
  record Circumstances(
      Predicate<Pod> backingOff, Predicate<Pod> neverStarted, boolean honoursMaxUnavailable) {}

  static Step next(Replicas replicas, Circumstances given) {
    boolean ordered = replicas.set().isOrdered();
    Optional<Step> scaling =
        (ordered ? fillInOrder(replicas, given) : fillAtOnce(replicas, given))
            .or(() -> ordered ? scaleDownInOrder(replicas) : scaleDownAtOnce(replicas));
    if (replicas.set().replacesStuckPods() && scaling.filter(Step::acts).isEmpty()) {
      Optional<Pod> stuck = StuckPods.replaceable(replicas, given.neverStarted());
      if (stuck.isPresent()) {
        return deleting(Phase.REPLACE_STUCK, List.of(stuck.get()));
      }
    }
    return scaling.or(() -> update(replicas, given)).orElse(deleting(Phase.SETTLED, List.of()));
  }

  boolean acts() {
    return !create.isEmpty() || !delete.isEmpty();
  }

  private static Optional<Step> fillInOrder(Replicas replicas, Circumstances given) {
    OptionalInt gap = replicas.missing().findFirst();
    int before = gap.isPresent() ? gap.getAsInt() - replicas.set().start() : Integer.MAX_VALUE;
    for (Pod pod : replicas.wanted().values().stream().limit(before).toList()) {
      if (isSpent(pod, given)) {
        return Optional.of(deleting(Phase.FILL, List.of(pod)));
      }
      if (!replicas.isHealthy(pod)) {
        return Optional.of(awaiting(Phase.FILL, pod));
      }
    }
    return gap.stream()
        .mapToObj(it -> new Step(Phase.FILL, List.of(it), List.of(), Optional.empty()))
        .findFirst();
  }

  private static Optional<Step> fillAtOnce(Replicas replicas, Circumstances given) {
    List<Integer> create = replicas.missing().limit(PodRequests.BURST).boxed().toList();
    List<Pod> spent =
        replicas.wanted().values().stream()
            .filter(pod -> isSpent(pod, given))
            .limit(PodRequests.BURST)
            .toList();
    return Optional.of(new Step(Phase.FILL, create, spent, Optional.empty())).filter(Step::acts);
  }

  /** A finished pod never runs again, and holds the name that its successor needs. */
  private static boolean isSpent(Pod pod, Circumstances given) {
    return pod.isFinished() && !pod.metadata().isDeleting() && !given.backingOff().test(pod);
  }

  private static Optional<Step> scaleDownInOrder(Replicas replicas) {
    List<Pod> condemned = replicas.condemned();
    if (condemned.isEmpty()) {
      return Optional.empty();
    }
    Pod top = condemned.getLast();
    Pod firstUnhealthy =
        condemned.stream().filter(pod -> !replicas.isHealthy(pod)).findFirst().orElse(top);
    if (top.metadata().isDeleting()) {
      return Optional.of(awaiting(Phase.SCALE_DOWN, top));
    }
    return Optional.of(
        replicas.isHealthy(top) || top.isFinished() || top.equals(firstUnhealthy)
            ? deleting(Phase.SCALE_DOWN, List.of(top))
            : awaiting(Phase.SCALE_DOWN, firstUnhealthy));
  }

  private static Optional<Step> scaleDownAtOnce(Replicas replicas) {
    List<Pod> living =
        replicas.condemned().reversed().stream()
            .filter(pod -> !pod.metadata().isDeleting())
            .limit(PodRequests.BURST)
            .toList();
    return Optional.of(deleting(Phase.SCALE_DOWN, living)).filter(Step::acts);
  }

  private static Optional<Step> update(Replicas replicas, Circumstances given) {
    StatefulSpec set = replicas.set();
    if (!set.rolls()) {
      return Optional.empty();
    }
    // Filling is over, so every wanted ordinal has a pod.
    List<Pod> fromTheTop =
        replicas.wanted().values().stream().skip(set.partition()).toList().reversed();
    Predicate<Pod> outdated = pod -> !replicas.isUpdated(pod) && !pod.metadata().isDeleting();
    if (given.honoursMaxUnavailable() && set.maxUnavailable() > 1) {
      long down =
          replicas.wanted().values().stream().filter(pod -> !replicas.isHealthy(pod)).count();
      List<Pod> batch =
          fromTheTop.stream()
              .filter(outdated)
              .limit(Math.max(0, set.maxUnavailable() - down))
              .toList();
      return Optional.of(deleting(Phase.UPDATE, batch)).filter(Step::acts);
    }
    return fromTheTop.stream()
        .filter(outdated.or(pod -> !replicas.isHealthy(pod)))
        .findFirst()
        .map(pod ->
            outdated.test(pod)
                ? deleting(Phase.UPDATE, List.of(pod))
                : awaiting(Phase.UPDATE, pod));
  }

  private static Step deleting(Phase phase, List<Pod> pods) {
    return new Step(phase, List.of(), pods, Optional.empty());
  }

  private static Step awaiting(Phase phase, Pod pod) {
    return new Step(phase, List.of(), List.of(), Optional.of(pod));
  }
}
