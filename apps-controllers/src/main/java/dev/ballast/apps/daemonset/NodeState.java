package dev.ballast.apps.daemonset;

import dev.ballast.api.object.Pod;
import dev.ballast.apps.daemonset.Placement.Fit;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One DaemonSet on one node: how the node counts, and what it needs whatever the rollout does.
 *
 * @param pods all of the set's pods there, by seniority
 * @param counts its part of the status
 * @param serving whether its pod is available; of an old and a new one, the old
 * @param lacksPod whether a pod is to be created
 * @param surplus the pods to delete
 * @param due when it changes with no event; null for never
 */
record NodeState(
    Fit fit,
    List<DaemonPod> pods,
    Counts counts,
    Stage stage,
    boolean serving,
    boolean lacksPod,
    List<DaemonPod> surplus,
    @Nullable Instant due) {

  /** Numbers of nodes, as in the status. */
  record Counts(int desired, int current, int ready, int available, int updated, int misscheduled) {
    static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);
    private static final Counts SETTLED = new Counts(1, 1, 1, 1, 1, 0);

    Counts plus(int sign, Counts other) {
      return new Counts(
          desired + sign * other.desired,
          current + sign * other.current,
          ready + sign * other.ready,
          available + sign * other.available,
          updated + sign * other.updated,
          misscheduled + sign * other.misscheduled);
    }
  }

  /** A failed pod stays until {@code backoffEnd}, and holds its place so long. */
  static NodeState of(
      DaemonSpec set, Fit fit, List<DaemonPod> all, Instant backoffEnd, Instant now) {
    List<DaemonPod> pods = all.stream().sorted(DaemonPod.SENIORITY).toList();
    // A terminating pod may hold ports and files until it has finished.
    List<DaemonPod> present =
        pods.stream().filter(pod -> !(pod.isTerminating() && pod.isFinished())).toList();
    List<DaemonPod> staying = present.stream().filter(pod -> !pod.isTerminating()).toList();
    Predicate<DaemonPod> backingOff =
        pod -> pod.phase() == Pod.Phase.FAILED && now.isBefore(backoffEnd);
    List<DaemonPod> surplus =
        switch (fit) {
          case RUN, STAY -> surplus(set, staying, backingOff, now);
          case LEAVE -> staying;
          // The pod garbage collector sees to those that are bound.
          case GONE -> staying.stream().filter(pod -> !pod.bound()).toList();
        };
    Optional<Instant> due =
        present.stream()
            .flatMap(pod ->
                backingOff.test(pod)
                    ? Stream.of(backoffEnd)
                    : set.availableAfter(pod, now).stream())
            .min(Comparator.naturalOrder());
    boolean serving =
        staying.stream()
            .min(Comparator.comparing(set::isUpdated))
            .filter(pod -> set.isAvailable(pod, now))
            .isPresent();
    boolean involved = fit == Fit.RUN || !present.isEmpty();
    return new NodeState(
        fit,
        List.copyOf(pods),
        counts(set, fit, present, now),
        involved ? stage(set, staying, now) : Stage.DONE,
        serving,
        fit == Fit.RUN && (set.surges() ? staying : present).isEmpty(),
        List.copyOf(surplus),
        due.orElse(null));
  }

  /** Its pod, in a stage that has exactly one. */
  DaemonPod pod() {
    return pods.stream().filter(pod -> !pod.isTerminating()).findFirst().orElseThrow();
  }

  private static List<DaemonPod> surplus(
      DaemonSpec set, List<DaemonPod> staying, Predicate<DaemonPod> backingOff, Instant now) {
    List<DaemonPod> running = staying.stream().filter(pod -> !pod.isFinished()).toList();
    List<DaemonPod> kept = running.size() <= 1 ? running : kept(set, running, now);
    return staying.stream().filter(pod -> !kept.contains(pod) && !backingOff.test(pod)).toList();
  }

  /** An old pod stays beside a new one only while it serves and the new one does not. */
  private static List<DaemonPod> kept(DaemonSpec set, List<DaemonPod> running, Instant now) {
    DaemonPod updated = running.stream().filter(set::isUpdated).findFirst().orElse(null);
    DaemonPod old = running.stream().filter(pod -> !set.isUpdated(pod)).findFirst().orElse(null);
    if (!set.surges() || updated == null || old == null) {
      return List.of(running.getFirst());
    }
    return old.isReady() && !set.isAvailable(updated, now)
        ? List.of(old, updated)
        : List.of(updated);
  }

  private static Stage stage(DaemonSpec set, List<DaemonPod> staying, Instant now) {
    if (staying.size() != 1) {
      return staying.isEmpty() ? Stage.EMPTY : Stage.SURGING;
    }
    DaemonPod pod = staying.getFirst();
    boolean available = set.isAvailable(pod, now);
    if (set.isUpdated(pod)) {
      return available ? Stage.DONE : Stage.STARTING;
    }
    return available ? Stage.OLD_AVAILABLE : pod.isReady() ? Stage.OLD_YOUNG : Stage.OLD_UNREADY;
  }

  private static Counts counts(DaemonSpec set, Fit fit, List<DaemonPod> present, Instant now) {
    if (fit != Fit.RUN) {
      return fit == Fit.GONE || present.isEmpty() ? Counts.NONE : new Counts(0, 0, 0, 0, 0, 1);
    }
    if (present.isEmpty()) {
      return new Counts(1, 0, 0, 0, 0, 0);
    }
    DaemonPod pod = present.getFirst();
    var counts =
        new Counts(
            1,
            1,
            pod.isReady() ? 1 : 0,
            set.isAvailable(pod, now) ? 1 : 0,
            set.isUpdated(pod) ? 1 : 0,
            0);
    return counts.equals(Counts.SETTLED) ? Counts.SETTLED : counts; // Shared, as nearly all are so.
  }
}
