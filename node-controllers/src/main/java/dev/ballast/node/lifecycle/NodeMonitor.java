package dev.ballast.node.lifecycle;

import dev.ballast.api.Flags;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.node.model.NodeView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Once in each period, finds the nodes that are lost and works out how fast each zone may be
 * emptied. It writes nothing, so no webhook can hold it up: it wakes the nodes that need a write.
 */
final class NodeMonitor {
  private static final Logger LOG = LoggerFactory.getLogger(NodeMonitor.class);

  private final Cache<NodeView> nodes;
  private final Heartbeats heartbeats;
  private final EvictionLines lines;
  private final EvictionRates rates;
  private final ZoneMetrics metrics;
  private final WorkQueue queue;

  @Inject
  NodeMonitor(
      Caches caches,
      Heartbeats heartbeats,
      EvictionLines lines,
      ZoneMetrics metrics,
      WorkQueue queue,
      Flags flags) {
    nodes = caches.of(NodeView.KIND);
    this.heartbeats = heartbeats;
    this.lines = lines;
    this.metrics = metrics;
    this.queue = queue;
    rates = EvictionRates.of(flags);
  }

  void pass() {
    List<NodeView> all = nodes.all();
    Optional<List<NodeView>> found = heartbeats.check(all);
    Set<String> lost =
        found.orElse(List.of()).stream().map(NodeView::name).collect(Collectors.toSet());
    // Those found just now count already, or the first of a partition's nodes would be emptied.
    Map<String, Zone> zones =
        Zone.survey(all, node -> node.isReady() && !lost.contains(node.name()));
    metrics.surveyed(zones);
    if (found.isEmpty() || nodes.trouble().isPresent()) {
      lines.halt();
    } else {
      schedule(all, zones);
    }
    lost.forEach(name -> queue.add(Key.of(name)));
  }

  private void schedule(List<NodeView> all, Map<String, Zone> zones) {
    boolean allDown = Zone.areAllDown(zones.values());
    if (lines.withdraw(allDown)) {
      if (allDown) {
        LOG.warn("No node is ready, so eviction stops and its taints are withdrawn");
        all.forEach(node -> queue.add(node.metadata().key()));
      } else {
        LOG.info("A node is ready again, so every node gets a fresh grace period");
        heartbeats.restartAll();
      }
    }
    Map<String, Double> rateByZone = new HashMap<>();
    zones.forEach((name, zone) -> rateByZone.put(name, allDown ? 0 : rates.in(zone)));
    Map<String, Set<String>> waiting =
        all.stream()
            .filter(NodeTaints::awaitsTurn)
            .collect(
                Collectors.groupingBy(
                    Zone::of, Collectors.mapping(NodeView::name, Collectors.toSet())));
    lines.update(rateByZone, waiting).forEach(name -> queue.add(Key.of(name)));
  }
}
