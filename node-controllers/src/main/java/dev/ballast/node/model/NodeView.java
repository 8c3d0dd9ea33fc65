package dev.ballast.node.model;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the node controllers need of a node.
 *
 * @param conditions each condition's status, by type
 * @param heartbeat the {@code lastHeartbeatTime} of its Ready condition, in seconds of the epoch
 * @param ttl its {@link #TTL} annotation; empty if it has none
 */
public record NodeView(
    Metadata metadata,
    Map<String, String> conditions,
    long heartbeat,
    List<NodeTaint> taints,
    boolean unschedulable,
    List<String> podCidrs,
    String ttl)
    implements Described {
  public static final Kind<NodeView> KIND = Kinds.NODE.projectedWith(NodeView::of);
  public static final String READY = "Ready";
  public static final String TTL = "node.alpha.kubernetes.io/ttl";

  private static final Interner<Map<String, String>> CONDITIONS = Interners.newWeakInterner();

  public static NodeView of(Metadata metadata, V1.Node node) {
    List<V1.NodeCondition> all = node.getStatus().getConditionsList();
    Map<String, String> conditions = new HashMap<>();
    all.forEach(condition -> conditions.putIfAbsent(condition.getType(), condition.getStatus()));
    return new NodeView(
        metadata,
        CONDITIONS.intern(Map.copyOf(conditions)),
        Conditions.find(all, READY).map(it -> it.getLastHeartbeatTime().getSeconds()).orElse(0L),
        node.getSpec().getTaintsList().stream().map(NodeTaint::of).toList(),
        node.getSpec().getUnschedulable(),
        List.copyOf(node.getSpec().getPodCIDRsList()),
        node.getMetadata().getAnnotationsOrDefault(TTL, ""));
  }

  public String name() {
    return metadata.name();
  }

  /** True, False or Unknown; empty if it has no such condition. */
  public String status(String condition) {
    return conditions.getOrDefault(condition, "");
  }

  public boolean isReady() {
    return status(READY).equals(Conditions.TRUE);
  }

  public boolean isUnknown() {
    return status(READY).equals(Conditions.UNKNOWN);
  }

  public List<NodeTaint> noExecuteTaints() {
    return taints.stream().filter(NodeTaint::evicts).toList();
  }

  /** The metadata for a patch that may land only on the node as it is here. */
  public Json unchanged() {
    return Json.of(Map.of("uid", metadata.uid(), "resourceVersion", metadata.version()));
  }
}
