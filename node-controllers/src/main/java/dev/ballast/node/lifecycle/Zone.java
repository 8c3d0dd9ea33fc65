package dev.ballast.node.lifecycle;

import dev.ballast.node.model.NodeView;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The health of the nodes that share a region and a zone.
 *
 * @param size how many count: those labelled {@code exclude-disruption} do not
 */
public record Zone(int size, int unhealthy) {
  private static final String EXCLUDED = "node.kubernetes.io/exclude-disruption";
  private static final Zone EMPTY = new Zone(0, 0);

  /** The label of the zone's metrics, as upstream has it. Nodes with no labels form the zone "". */
  public static String of(NodeView node) {
    String region = label(node, "region");
    String zone = label(node, "zone");
    return region.isEmpty() && zone.isEmpty() ? "" : region + ":\0:" + zone;
  }

  private static String label(NodeView node, String name) {
    Map<String, String> labels = node.metadata().labels();
    return labels.getOrDefault(
        "failure-domain.beta.kubernetes.io/" + name,
        labels.getOrDefault("topology.kubernetes.io/" + name, ""));
  }

  /** Counts each zone's nodes. */
  public static Map<String, Zone> survey(List<NodeView> nodes, Predicate<NodeView> healthy) {
    Map<String, Zone> zones = new HashMap<>();
    for (NodeView node : nodes) {
      Zone one =
          node.metadata().labels().containsKey(EXCLUDED)
              ? EMPTY
              : new Zone(1, healthy.test(node) ? 0 : 1);
      zones.merge(of(node), one, (a, b) -> new Zone(a.size + b.size, a.unhealthy + b.unhealthy));
    }
    return zones;
  }

  /** Whether no node that counts is ready. The fault is then likely the control plane's. */
  public static boolean areAllDown(Collection<Zone> zones) {
    return zones.stream().anyMatch(zone -> zone.size > 0)
        && zones.stream().allMatch(zone -> zone.unhealthy == zone.size);
  }
}
