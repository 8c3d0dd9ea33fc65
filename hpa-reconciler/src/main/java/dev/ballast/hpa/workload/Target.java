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
    return observed(
        Kinds.DEPLOYMENT,
        it.getMetadata(),
        it.getSpec().getReplicas(),
        Selector.of(it.getSpec().getSelector()),
        it.getStatus().getReplicas(),
        it.getStatus().getObservedGeneration());
  }

  static Target of(ReplicaSet it) {
    return observed(
        Kinds.REPLICA_SET,
        it.getMetadata(),
        it.getSpec().getReplicas(),
        Selector.of(it.getSpec().getSelector()),
        it.getStatus().getReplicas(),
        it.getStatus().getObservedGeneration());
  }

  static Target of(ReplicationController it) {
    return observed(
        Kinds.REPLICATION_CONTROLLER,
        it.getMetadata(),
        it.getSpec().getReplicas(),
        Selector.of(it.getSpec().getSelectorMap()),
        it.getStatus().getReplicas(),
        it.getStatus().getObservedGeneration());
  }

  private static Target observed(
      Kind<?> kind,
      ObjectMeta whole,
      int replicas,
      Selector selector,
      int statusReplicas,
      long observedGeneration) {
    var scale = new Scale(Metadata.of(whole), replicas, statusReplicas, selector.toString());
    return new Target(
        kind.type(), scale, observedGeneration < whole.getGeneration(), Optional.of(whole));
  }

  public int replicas() {
    return scale.replicas();
  }

  public TargetRef ref() {
    return TargetRef.of(type, scale.metadata().key());
  }
}
