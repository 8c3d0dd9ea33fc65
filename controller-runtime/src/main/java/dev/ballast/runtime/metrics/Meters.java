package dev.ballast.runtime.metrics;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.List;

/** Makes metrics as upstream has them: classic buckets, and no exemplars. */
final class Meters {
  private Meters() {}

  static Counter counter(String name, String help, List<String> labels) {
    return Counter.builder()
        .name(name)
        .help(help)
        .labelNames(labels.toArray(String[]::new))
        .withoutExemplars()
        .build();
  }

  static Gauge gauge(String name, String help, List<String> labels) {
    return Gauge.builder()
        .name(name)
        .help(help)
        .labelNames(labels.toArray(String[]::new))
        .withoutExemplars()
        .build();
  }

  static Histogram histogram(String name, String help, double[] buckets, List<String> labels) {
    return Histogram.builder()
        .name(name)
        .help(help)
        .labelNames(labels.toArray(String[]::new))
        .classicOnly()
        .classicUpperBounds(buckets)
        .withoutExemplars()
        .build();
  }
}
