package dev.ballast.api.workload;

import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.time.Instant;
import java.util.Optional;

/**
 * An optional {@linkplain dev.ballast.api.Peers#service service} that keeps a manifest from
 * shrinking an autoscaled workload. A workload's controller asks it on every reconcile, before it
 * acts on {@code spec.replicas}.
 */
public interface ReplicasGuard {
  /** Returns a hold if the workload's {@code replicas} must not be acted on yet. Does no I/O. */
  Optional<Hold> review(Workload workload);

  /** The same, with the evidence by which a guard knows any manifest, whatever its tool's name. */
  default Optional<Hold> review(Workload workload, ReplicasSource source) {
    return review(workload);
  }

  /**
   * A workload as its controller sees it.
   *
   * @param type its kind
   * @param metadata its identity
   * @param replicas its {@code spec.replicas}
   * @param actedOn the size that it last acted on, read from the cluster so that it outlives a
   *     restart. A surplus of pods that no change to {@code replicas} caused does not count.
   * @param author who last set {@code replicas}; empty if the object does not say
   */
  record Workload(
      ResourceType type,
      Metadata metadata,
      int replicas,
      int actedOn,
      Optional<ReplicasAuthor> author) {}

  /**
   * Tells the controller to act as if {@code spec.replicas} were {@code replicas}.
   *
   * @param replicas the size to keep
   * @param askAgainAt when to reconcile, and so ask, again
   */
  record Hold(int replicas, Instant askAgainAt) {}
}
