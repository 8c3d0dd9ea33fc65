package dev.ballast.deployment.rollout;

import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodCounts;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;

/**
 * One of a Deployment's ReplicaSets, with its pods as they are now. The set's own status may lag.
 *
 * @param set the ReplicaSet
 * @param pods its pods, counted
 * @param causes why some are not available
 * @param owed how many pods its controller may still be working towards, for an earlier size
 */
public record Revision(ReplicaSet set, PodCounts pods, Causes causes, int owed) {
  public String name() {
    return set.getMetadata().getName();
  }

  String uid() {
    return set.getMetadata().getUid();
  }

  public long number() {
    return Annotations.revision(set.getMetadata());
  }

  public int size() {
    return set.getSpec().getReplicas();
  }

  /** The Deployment's replicas when the set was last sized, or {@link Fleet#NONE}. */
  int sizedFor() {
    return Annotations.count(set.getMetadata(), Annotations.DESIRED_REPLICAS, Fleet.NONE);
  }

  /** Whether it has no replica, and its controller agrees and so is making none. */
  boolean isEmpty() {
    return size() == 0
        && pods.active() == 0
        && set.getStatus().getReplicas() == 0
        && isObserved(set);
  }

  static boolean isObserved(ReplicaSet set) {
    return set.getStatus().getObservedGeneration() >= set.getMetadata().getGeneration();
  }

  /** The revision after a write. Creates for a larger size may still be in flight. */
  public Revision rewritten(ReplicaSet written) {
    boolean cutShort = written.getSpec().getReplicas() < size() && pods.active() < size();
    return new Revision(written, pods, causes, cutShort ? Math.max(owed, size()) : owed);
  }

  Fleet.Member toMember(int totalIfUnrecorded) {
    return new Fleet.Member(
        size(),
        Math.max(pods.active(), owed),
        pods.available(),
        isEmpty() && pods.terminating() == 0,
        sizedFor(),
        Annotations.count(set.getMetadata(), Annotations.MAX_REPLICAS, totalIfUnrecorded));
  }
}
