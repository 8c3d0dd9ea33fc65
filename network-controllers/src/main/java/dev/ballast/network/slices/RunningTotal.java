package dev.ballast.network.slices;

import dev.ballast.api.Metrics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A count with one label, under a name that upstream gave no {@code _total}. Prometheus' client
 * would add that to a counter's name, and dashboards would miss it, so this is a gauge.
 */
public final class RunningTotal {
  private final Map<String, Long> totals = new HashMap<>();
  private final Metrics.Gauge gauge;

  public RunningTotal(Metrics metrics, String name, String help, String label) {
    gauge = metrics.gauge(name, help, List.of(label));
  }

  public synchronized void count(String value) {
    gauge.set((double) totals.merge(value, 1L, Long::sum), value);
  }
}
