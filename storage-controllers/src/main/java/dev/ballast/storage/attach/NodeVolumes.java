package dev.ballast.storage.attach;

import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What attaching needs of a node.
 *
 * @param managed whether its kubelet leaves attaching to this controller
 * @param listed {@code status.volumesAttached}: each device path by its disk's unique name
 * @param inUse {@code status.volumesInUse}
 */
record NodeVolumes(
    Metadata metadata,
    boolean managed,
    boolean ready,
    boolean outOfService,
    Map<String, String> listed,
    Set<String> inUse)
    implements Described {
  static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";
  static final Kind<NodeVolumes> KIND = Kinds.NODE.projectedWith(NodeVolumes::of);
  static final Index<NodeVolumes> BY_LISTED = node -> node.listed.keySet();
  private static final String MANAGED = "volumes.kubernetes.io/controller-managed-attach-detach";

  static NodeVolumes of(Metadata metadata, V1.Node node) {
    V1.NodeStatus status = node.getStatus();
    return new NodeVolumes(
        metadata,
        node.getMetadata().containsAnnotations(MANAGED),
        status.getConditionsList().stream()
            .anyMatch(it -> it.getType().equals("Ready") && it.getStatus().equals("True")),
        node.getSpec().getTaintsList().stream()
            .anyMatch(taint -> taint.getKey().equals(OUT_OF_SERVICE)),
        status.getVolumesAttachedList().stream()
            .collect(
                Collectors.toUnmodifiableMap(
                    V1.AttachedVolume::getName,
                    V1.AttachedVolume::getDevicePath,
                    (first, _) -> first)),
        Set.copyOf(status.getVolumesInUseList()));
  }

  /** Whether only a heartbeat or the like tells the two apart. */
  boolean isLike(NodeVolumes other) {
    return equals(
        new NodeVolumes(
            metadata, other.managed, other.ready, other.outOfService, other.listed, other.inUse));
  }
}
