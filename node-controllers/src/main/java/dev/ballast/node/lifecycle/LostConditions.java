package dev.ballast.node.lifecycle;

import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Json;
import dev.ballast.node.model.NodeView;
import dev.ballast.support.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The conditions of a node whose kubelet has stopped reporting. Tools read these very words. */
final class LostConditions {
  private static final List<String> TYPES =
      List.of(NodeView.READY, "MemoryPressure", "DiskPressure", "PIDPressure");

  private LostConditions() {}

  static boolean areSet(NodeView node) {
    return missing(node).findAny().isEmpty();
  }

  /**
   * Sets them, unless the node has changed meanwhile. Heartbeat times and other conditions stay.
   */
  static Patch patch(NodeView node, Instant now) {
    var status =
        Map.of("conditions", missing(node).map(type -> condition(node, type, now)).toList());
    return Patch.strategic(Map.of("metadata", node.unchanged(), "status", status)).on("status");
  }

  private static Stream<String> missing(NodeView node) {
    return TYPES.stream().filter(type -> !node.status(type).equals(Conditions.UNKNOWN));
  }

  private static Json condition(NodeView node, String type, Instant now) {
    Json unknown =
        Json.of(Map.of("type", type, "status", Conditions.UNKNOWN, "lastTransitionTime", now));
    return node.status(type).isEmpty()
        ? unknown
            .with("reason", "NodeStatusNeverUpdated")
            .with("message", "Kubelet never posted node status.")
            .with("lastHeartbeatTime", node.metadata().created())
        : unknown
            .with("reason", "NodeStatusUnknown")
            .with("message", "Kubelet stopped posting node status.");
  }
}
