package dev.ballast.runtime.metrics;

import io.prometheus.metrics.core.datapoints.DataPoint;
import io.prometheus.metrics.core.metrics.StatefulMetric;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The series of one metric, limited so that a module that labels by object cannot fill the heap.
 */
final class BoundedSeries<D extends DataPoint> {
  static final int MOST = 1_000;

  private final StatefulMetric<D, ?> metric;
  private final Set<List<String>> known = new HashSet<>();

  BoundedSeries(StatefulMetric<D, ?> metric) {
    this.metric = metric;
  }

  /** Empty if these values are new, and there is no room for them. */
  synchronized Optional<D> of(String... labelValues) {
    List<String> values = List.of(labelValues);
    if (known.size() >= MOST && !known.contains(values)) {
      return Optional.empty();
    }
    D point = metric.labelValues(labelValues);
    known.add(values);
    return Optional.of(point);
  }

  synchronized void remove(String... labelValues) {
    known.remove(List.of(labelValues));
    metric.remove(labelValues);
  }
}
