package dev.ballast.runtime.metrics;

import dev.ballast.api.Metrics;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;

/** The series that one controller adds for one term. */
public final class ModuleMetrics implements Metrics, AutoCloseable {
  private final PrometheusRegistry registry;
  private final List<Collector> registered = new ArrayList<>();
  private boolean closed;

  public ModuleMetrics(PrometheusRegistry registry) {
    this.registry = registry;
  }

  @Override
  public DoubleConsumer counter(String name, String help) {
    Counter counter = counter(name, help, List.of());
    counter.add(0);
    return counter::add;
  }

  @Override
  public Counter counter(String name, String help, List<String> labels) {
    var series = new BoundedSeries<>(register(Meters.counter(name, help, labels)));
    return (amount, values) -> series.of(values).ifPresent(point -> point.inc(amount));
  }

  @Override
  public Histogram histogram(String name, String help, double[] buckets, List<String> labels) {
    var series = new BoundedSeries<>(register(Meters.histogram(name, help, buckets, labels)));
    return (value, values) -> series.of(values).ifPresent(point -> point.observe(value));
  }

  @Override
  public Gauge gauge(String name, String help, List<String> labels) {
    var series = new BoundedSeries<>(register(Meters.gauge(name, help, labels)));
    return new Gauge() {
      @Override
      public void set(double value, String... values) {
        series.of(values).ifPresent(point -> point.set(value));
      }

      @Override
      public void remove(String... values) {
        series.remove(values);
      }
    };
  }

  @Override
  public void gauge(String name, String help, DoubleSupplier value) {
    register(
        GaugeWithCallback.builder()
            .name(name)
            .help(help)
            .callback(series -> series.call(read(value)))
            .build());
  }

  // One module's broken gauge must not fail the whole scrape.
  private static double read(DoubleSupplier value) {
    try {
      return value.getAsDouble();
    } catch (RuntimeException _) {
      return Double.NaN;
    }
  }

  private synchronized <C extends Collector> C register(C collector) {
    if (!closed) {
      registry.register(collector);
      registered.add(collector);
    }
    return collector;
  }

  @Override
  public synchronized void close() {
    closed = true;
    registered.forEach(registry::unregister);
  }
}
