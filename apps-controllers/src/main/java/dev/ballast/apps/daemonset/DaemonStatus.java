package dev.ballast.apps.daemonset;

import dev.ballast.api.client.Pace;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import io.kubernetes.client.proto.V1Apps.DaemonSetStatus;

/** A DaemonSet's status, and how soon a change to it is needed. */
final class DaemonStatus {
  private DaemonStatus() {}

  static DaemonSetStatus of(DaemonSet set, NodeState.Counts nodes, int collisionCount) {
    DaemonSetStatus.Builder next =
        set.getStatus().toBuilder()
            .setObservedGeneration(set.getMetadata().getGeneration())
            .setDesiredNumberScheduled(nodes.desired())
            .setCurrentNumberScheduled(nodes.current())
            .setNumberReady(nodes.ready())
            .setNumberAvailable(nodes.available())
            .setNumberUnavailable(nodes.desired() - nodes.available())
            .setUpdatedNumberScheduled(nodes.updated())
            .setNumberMisscheduled(nodes.misscheduled());
    return (collisionCount == 0 ? next : next.setCollisionCount(collisionCount)).build();
  }

  /** A new generation, an outcome, and a fall in availability outside a rollout go at once. */
  static Pace pace(DaemonSetStatus published, DaemonSetStatus next) {
    int desired = next.getDesiredNumberScheduled();
    boolean updated = next.getUpdatedNumberScheduled() == desired;
    boolean awaited =
        next.getObservedGeneration() != published.getObservedGeneration()
            || (updated && next.getNumberAvailable() == desired)
            || (published.getUpdatedNumberScheduled() == published.getDesiredNumberScheduled()
                && next.getNumberAvailable() < published.getNumberAvailable());
    return awaited ? Pace.NOW : Pace.WITHIN_A_SECOND;
  }
}
