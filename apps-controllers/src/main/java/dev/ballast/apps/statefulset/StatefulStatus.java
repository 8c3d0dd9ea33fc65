package dev.ballast.apps.statefulset;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1Apps.StatefulSetStatus;
import java.util.function.Predicate;

/** A StatefulSet's status, and how soon a change to it is needed. */
final class StatefulStatus {
  private StatefulStatus() {}

  static StatefulSetStatus of(Replicas replicas, int collisionCount) {
    StatefulSpec set = replicas.set();
    StatefulSetStatus published = set.object().getStatus();
    int total = replicas.pods().size();
    int ready = count(replicas, Replicas::isReady);
    int updated = staying(replicas, replicas.update());
    // With no pod, a partition's rollout would count as done, and its pods would come back updated.
    boolean complete =
        total == set.replicas()
            && ready == total
            && updated == total
            && (total > 0 || set.partition() == 0);
    String current = complete ? replicas.update() : replicas.current();
    StatefulSetStatus.Builder next =
        published.toBuilder()
            .setObservedGeneration(set.metadata().generation())
            .setReplicas(total)
            .setReadyReplicas(ready)
            .setAvailableReplicas(count(replicas, replicas::isAvailable))
            .setCurrentRevision(current)
            .setCurrentReplicas(staying(replicas, current))
            .setUpdateRevision(replicas.update())
            .setUpdatedReplicas(updated)
            .setCollisionCount(collisionCount);
    return next.build().equals(published) ? published : next.clearConditions().build();
  }

  /** Only progress may wait, and not where the next pod's revision is read from it. */
  static Pace pace(StatefulSpec set, StatefulSetStatus next) {
    StatefulSetStatus published = set.object().getStatus();
    boolean progress =
        set.isObserved()
            && !set.rollsByStatus()
            && next.getCurrentRevision().equals(published.getCurrentRevision())
            && next.getUpdateRevision().equals(published.getUpdateRevision())
            && next.getReadyReplicas() >= published.getReadyReplicas()
            && next.getAvailableReplicas() >= published.getAvailableReplicas()
            && next.getReadyReplicas() != set.replicas();
    return progress ? Pace.WITHIN_A_SECOND : Pace.NOW;
  }

  private static int staying(Replicas replicas, String revision) {
    return count(
        replicas, pod -> !pod.metadata().isDeleting() && Replicas.revisionOf(pod).equals(revision));
  }

  private static int count(Replicas replicas, Predicate<Pod> test) {
    return (int) replicas.pods().values().stream().filter(test).count();
  }
}
