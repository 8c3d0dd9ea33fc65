package dev.ballast.runtime.serving;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/** The series of {@code /metrics/slis}. As upstream, they show what probes were told. */
final class ProbeMetrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Gauge latest =
      Gauge.builder()
          .name("kubernetes_healthcheck")
          .help("1 if a health check passed when it was last asked.")
          .labelNames("name", "type")
          .withoutExemplars()
          .register(registry);
  private final Counter total =
      Counter.builder()
          .name("kubernetes_healthchecks_total")
          .help("How often a health check has passed and failed.")
          .labelNames("name", "status", "type")
          .withoutExemplars()
          .register(registry);

  ProbeMetrics() {
    GaugeWithCallback.builder()
        .name("process_start_time_seconds")
        .help("When the process started, since the epoch.")
        .callback(sample ->
            ProcessHandle.current()
                .info()
                .startInstant()
                .ifPresent(start -> sample.call(start.toEpochMilli() / 1e3)))
        .register(registry);
  }

  void record(String endpoint, Check check) {
    boolean passed = check.failure().isEmpty();
    latest.labelValues(check.name(), endpoint).set(passed ? 1 : 0);
    total.labelValues(check.name(), passed ? "success" : "error", endpoint).inc();
  }

  PrometheusRegistry registry() {
    return registry;
  }
}
