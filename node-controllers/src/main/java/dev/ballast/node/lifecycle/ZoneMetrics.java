package dev.ballast.node.lifecycle;

import dev.ballast.api.Metrics;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import javax.inject.Singleton;

/** The zones' series, under upstream's names. */
@Singleton
final class ZoneMetrics {
  private static final List<String> ZONE = List.of("zone");

  private final Metrics.Gauge health;
  private final Metrics.Gauge size;
  private final Metrics.Gauge unhealthy;
  private final Metrics.Counter evictions;
  private Map<String, Zone> last = Map.of();

  @Inject
  ZoneMetrics(Metrics metrics) {
    health =
        metrics.gauge(
            "node_collector_zone_health", "The percentage of a zone's nodes that are ready", ZONE);
    size = metrics.gauge("node_collector_zone_size", "Nodes in a zone", ZONE);
    unhealthy =
        metrics.gauge(
            "node_collector_unhealthy_nodes_in_zone", "Nodes in a zone that are not ready", ZONE);
    evictions =
        metrics.counter(
            "node_collector_evictions_total", "Nodes that were given a NoExecute taint", ZONE);
  }

  /** A zone that has lost its last node reads as empty and healthy. */
  void surveyed(Map<String, Zone> zones) {
    last.keySet().stream()
        .filter(name -> !zones.containsKey(name))
        .forEach(name -> set(name, new Zone(0, 0)));
    zones.forEach(this::set);
    last = zones;
  }

  private void set(String name, Zone zone) {
    health.set(
        zone.size() == 0 ? 100 : 100.0 * (zone.size() - zone.unhealthy()) / zone.size(), name);
    size.set(zone.size(), name);
    unhealthy.set(zone.unhealthy(), name);
    evictions.add(0, name);
  }

  void tainted(String zone) {
    evictions.add(1, zone);
  }
}
