package dev.ballast.apps.statefulset;

import dev.ballast.api.Result;
import dev.ballast.api.object.Pod;
import dev.ballast.support.Revision;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A StatefulSet with its pods, at one moment.
 *
 * @param pods by ordinal, the condemned included
 * @param current the name of the revision that the last finished rollout reached
 * @param update the name of the template's revision
 */
record Replicas(
    StatefulSpec set, NavigableMap<Integer, Pod> pods, String current, String update, Instant now) {

  /** Keeps the pods whose names and labels fit the set. */
  static Replicas of(
      StatefulSpec set, Collection<Pod> owned, String current, String update, Instant now) {
    NavigableMap<Integer, Pod> pods = new TreeMap<>();
    for (Pod pod : owned) {
      Ordinal.of(pod.metadata().name())
          .filter(it -> it.set().equals(set.metadata().name()))
          .filter(_ -> set.selector().matches(pod.metadata().labels()))
          .ifPresent(it -> pods.put(it.index(), pod));
    }
    return new Replicas(set, pods, current, update, now);
  }

  static String revisionOf(Pod pod) {
    return pod.metadata().labels().getOrDefault(Revision.POD_LABEL, "");
  }

  static boolean isReady(Pod pod) {
    return pod.phase() == Pod.Phase.RUNNING && pod.ready();
  }

  /** Whether it has been ready for {@code minReadySeconds}. It may be terminating. */
  boolean isAvailable(Pod pod) {
    return availableAt(pod).filter(at -> !at.isAfter(now)).isPresent();
  }

  /** Whether it is available, and stays. */
  boolean isHealthy(Pod pod) {
    return isAvailable(pod) && !pod.metadata().isDeleting();
  }

  boolean isUpdated(Pod pod) {
    return revisionOf(pod).equals(update);
  }

  /** The pods whose ordinals the set wants. */
  NavigableMap<Integer, Pod> wanted() {
    return set.replicas() == 0 ? new TreeMap<>() : pods.subMap(set.start(), true, set.last(), true);
  }

  /** The other pods, lowest first. */
  List<Pod> condemned() {
    return pods.entrySet().stream()
        .filter(it -> !set.wants(it.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** The wanted ordinals that have no pod, lowest first. */
  IntStream missing() {
    return IntStream.rangeClosed(set.start(), set.last()).filter(it -> !pods.containsKey(it));
  }

  /** The revision that a pod gets if it is made now, or made again after a delete. */
  String revisionFor(int ordinal) {
    int kept = set.partition();
    if (set.rollsByStatus()) {
      Pod leaving = pods.get(ordinal);
      boolean counted = leaving != null && revisionOf(leaving).equals(current);
      kept = set.object().getStatus().getCurrentReplicas() - (counted ? 1 : 0);
    }
    return ordinal - set.start() < kept ? current : update;
  }

  /** No event marks the moment at which a pod has been ready for long enough. */
  Result nextAvailability() {
    return pods.values().stream()
        .flatMap(pod -> availableAt(pod).stream())
        .filter(now::isBefore)
        .map(Result::againAt)
        .reduce(Result.done(), Result::or);
  }

  private Optional<Instant> availableAt(Pod pod) {
    if (!isReady(pod)) {
      return Optional.empty();
    }
    return set.minReadySeconds() == 0
        ? Optional.of(now)
        : Optional.ofNullable(pod.readySince()).map(it -> it.plusSeconds(set.minReadySeconds()));
  }
}
