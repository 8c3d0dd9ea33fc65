package dev.ballast.runtime.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModuleMetricsTest {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final ModuleMetrics metrics = new ModuleMetrics(registry);

  private String scrape() throws IOException {
    var text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    return text.toString(UTF_8);
  }

  @Test
  void labelledSeriesShowUntilTheTermEnds() throws IOException {
    metrics.counter("jobs_total", "Jobs.", List.of("result")).add(2, "a \"quoted\" one");
    metrics.histogram("sync_seconds", "Syncs.", new double[] {1, 10}, List.of()).observe(5);
    var zones = metrics.gauge("zone_size", "Nodes.", List.of("zone"));
    zones.set(3, "east");
    zones.set(4, "west");
    zones.remove("west");

    assertThat(scrape())
        .contains(
            "jobs_total{result=\"a \\\"quoted\\\" one\"} 2.0",
            "sync_seconds_bucket{le=\"10.0\"} 1",
            "zone_size{zone=\"east\"} 3.0")
        .doesNotContain("west");
    metrics.close();
    assertThat(scrape()).isEmpty();
  }

  @Test
  void aMetricLabelledByObjectStopsGrowing() throws IOException {
    var counter = metrics.counter("pods_total", "Pods.", List.of("pod"));
    IntStream.range(0, 2 * BoundedSeries.MOST).forEach(n -> counter.add(1, "pod-" + n));
    counter.add(1, "pod-0");

    assertThat(scrape().lines().filter(line -> line.startsWith("pods_total{")))
        .hasSize(BoundedSeries.MOST)
        .contains("pods_total{pod=\"pod-0\"} 2.0");
  }
}
