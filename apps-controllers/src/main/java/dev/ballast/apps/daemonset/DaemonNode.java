package dev.ballast.apps.daemonset;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.Taint;
import java.util.List;
import java.util.Set;

/**
 * What the controller needs of a node.
 *
 * @param down whether it is known not to be ready. That only ever goes into messages.
 */
record DaemonNode(Metadata metadata, List<Taint> taints, boolean down) implements Described {
  static final Kind<DaemonNode> KIND = Kinds.NODE.projectedWith(DaemonNode::of);

  private static final Set<String> DOWN =
      Set.of("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable");

  static DaemonNode of(Metadata metadata, V1.Node node) {
    List<Taint> taints = List.copyOf(node.getSpec().getTaintsList());
    boolean notReady =
        Conditions.find(node.getStatus().getConditionsList(), "Ready")
            .filter(it -> !it.getStatus().equals(Conditions.TRUE))
            .isPresent();
    return new DaemonNode(
        metadata, taints, notReady || taints.stream().anyMatch(it -> DOWN.contains(it.getKey())));
  }

  /** Whether every DaemonSet fits both alike, as it does before and after a heartbeat. */
  boolean placesLike(DaemonNode other) {
    return metadata.labels().equals(other.metadata.labels()) && taints.equals(other.taints);
  }
}
