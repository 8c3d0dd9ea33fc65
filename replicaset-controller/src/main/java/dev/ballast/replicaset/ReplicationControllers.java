package dev.ballast.replicaset;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1.ReplicationController;
import io.kubernetes.client.proto.V1.ReplicationControllerCondition;
import java.time.Instant;
import java.util.OptionalInt;

/** Reads and writes ReplicationControllers, whose selector is a plain map. */
final class ReplicationControllers implements SetKind<ReplicationController> {
  @Override
  public Kind<ReplicationController> kind() {
    return Kinds.REPLICATION_CONTROLLER;
  }

  @Override
  public PodSet read(ReplicationController rc) {
    var spec = rc.getSpec();
    var status = rc.getStatus();
    return new PodSet(
        kind().type(),
        Metadata.of(rc.getMetadata()),
        rc.getMetadata(),
        spec.getReplicas(),
        spec.getMinReadySeconds(),
        Selector.of(spec.getSelectorMap()),
        spec.getTemplate(),
        new SetStatus(
            new SetStatus.Counts(
                status.getReplicas(),
                status.getFullyLabeledReplicas(),
                status.getReadyReplicas(),
                status.getAvailableReplicas()),
            OptionalInt.empty(),
            status.getObservedGeneration(),
            Conditions.find(status.getConditionsList(), ReplicaFailure.TYPE)
                .filter(it -> it.getStatus().equals(Conditions.TRUE))
                .map(it -> new ReplicaFailure(it.getReason(), it.getMessage()))));
  }

  @Override
  public ReplicationController withStatus(ReplicationController rc, SetStatus next, Instant now) {
    var conditions =
        Conditions.of(
            rc.getStatus().getConditionsList(),
            ReplicationControllerCondition.getDefaultInstance(),
            now);
    var status =
        rc.getStatus().toBuilder()
            .setReplicas(next.counts().replicas())
            .setFullyLabeledReplicas(next.counts().fullyLabeled())
            .setReadyReplicas(next.counts().ready())
            .setAvailableReplicas(next.counts().available())
            .setObservedGeneration(next.observedGeneration())
            .clearConditions()
            .addAllConditions(ReplicaFailure.in(conditions, next.failure()));
    return rc.toBuilder().setStatus(status).build();
  }
}
