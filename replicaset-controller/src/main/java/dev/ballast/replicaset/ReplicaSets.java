package dev.ballast.replicaset;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import io.kubernetes.client.proto.V1Apps.ReplicaSetCondition;
import java.time.Instant;
import java.util.OptionalInt;

/** Reads and writes ReplicaSets. */
final class ReplicaSets implements SetKind<ReplicaSet> {
  @Override
  public Kind<ReplicaSet> kind() {
    return Kinds.REPLICA_SET;
  }

  @Override
  public PodSet read(ReplicaSet set) {
    var spec = set.getSpec();
    var status = set.getStatus();
    return new PodSet(
        kind().type(),
        Metadata.of(set.getMetadata()),
        set.getMetadata(),
        spec.getReplicas(),
        spec.getMinReadySeconds(),
        Selector.of(spec.getSelector()),
        spec.getTemplate(),
        new SetStatus(
            new SetStatus.Counts(
                status.getReplicas(),
                status.getFullyLabeledReplicas(),
                status.getReadyReplicas(),
                status.getAvailableReplicas()),
            status.hasTerminatingReplicas()
                ? OptionalInt.of(status.getTerminatingReplicas())
                : OptionalInt.empty(),
            status.getObservedGeneration(),
            Conditions.find(status.getConditionsList(), ReplicaFailure.TYPE)
                .filter(it -> it.getStatus().equals(Conditions.TRUE))
                .map(it -> new ReplicaFailure(it.getReason(), it.getMessage()))));
  }

  @Override
  public ReplicaSet withStatus(ReplicaSet set, SetStatus next, Instant now) {
    var conditions =
        Conditions.of(
            set.getStatus().getConditionsList(), ReplicaSetCondition.getDefaultInstance(), now);
    var status =
        set.getStatus().toBuilder()
            .setReplicas(next.counts().replicas())
            .setFullyLabeledReplicas(next.counts().fullyLabeled())
            .setReadyReplicas(next.counts().ready())
            .setAvailableReplicas(next.counts().available())
            .setObservedGeneration(next.observedGeneration())
            .clearConditions()
            .addAllConditions(ReplicaFailure.in(conditions, next.failure()));
    next.terminating().ifPresent(status::setTerminatingReplicas);
    return set.toBuilder().setStatus(status).build();
  }
}
