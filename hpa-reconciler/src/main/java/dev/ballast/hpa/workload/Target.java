package dev.ballast.hpa.workload;

import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.ReplicationController;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.Optional;

/**
 * The workload that an autoscaler scales.
 *
 * @param unsettled whether its controller may not have seen its {@code replicas} yet
 * @param whole its metadata with the managed fields, which a {@code /scale} lacks
 */
public record Target(
    ResourceType type, Scale scale, boolean unsettled, Optional<ObjectMeta> whole) {
  public Target(ResourceType type, Scale scale, boolean unsettled) {
    this(type, scale, unsettled, Optional.empty());
  }

  /** A {@code /scale} has no generations, so surplus pods are the only sign of a recent cut. */
  static Target of(ResourceType type, Scale scale) {
    return new Target(type, scale, scale.replicas() < scale.statusReplicas());
  }

  static Target of(Deployment it) {
    var scale =
        new Scale(
            Metadata.of(it.getMetadata()),
            it.getSpec().getReplicas(),
            it.getStatus().getReplicas(),
            Selector.of(it.getSpec().getSelector()).toString());
    return observed(
        Kinds.DEPLOYMENT, scale, it.getMetadata(), it.getStatus().getObservedGeneration());
  }

  static Target of(ReplicaSet it) {
    var scale =
        new Scale(
            Metadata.of(it.getMetadata()),
            it.getSpec().getReplicas(),
            it.getStatus().getReplicas(),
            Selector.of(it.getSpec().getSelector()).toString());
    return observed(
        Kinds.REPLICA_SET, scale, it.getMetadata(), it.getStatus().getObservedGeneration());
  }

  static Target of(ReplicationController it) {
    var scale =
        new Scale(
            Metadata.of(it.getMetadata()),
            it.getSpec().getReplicas(),
            it.getStatus().getReplicas(),
            Selector.of(it.getSpec().getSelectorMap()).toString());
    return observed(
        Kinds.REPLICATION_CONTROLLER,
        scale,
        it.getMetadata(),
        it.getStatus().getObservedGeneration());
  }

  private static Target observed(Kind<?> kind, Scale scale, ObjectMeta whole, long generation) {
    return new Target(
        kind.type(), scale, generation < scale.metadata().generation(), Optional.of(whole));
  }

  public int replicas() {
    return scale.replicas();
  }

  public TargetRef ref() {
    return TargetRef.of(type, scale.metadata().key());
  }
}
