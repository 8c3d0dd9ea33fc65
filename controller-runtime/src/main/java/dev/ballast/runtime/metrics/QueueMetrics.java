package dev.ballast.runtime.metrics;

import dev.ballast.runtime.queue.BlockingKeyQueue;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The work queues under client-go's names, which existing dashboards read, and reconciles by
 * result.
 */
public final class QueueMetrics {
  /** How a reconcile ended. */
  public enum Outcome {
    DONE,
    RETRY,
    CONFLICT,
    ERROR;

    private final String label = name().toLowerCase(Locale.ROOT);
  }

  private final Set<Series> open = ConcurrentHashMap.newKeySet();
  private final PrometheusRegistry registry;
  private final Counter adds;
  private final Counter retries;
  private final Counter reconciles;
  private final Histogram waits;
  private final Histogram work;

  public QueueMetrics(PrometheusRegistry registry) {
    this.registry = registry;
    adds = counter("workqueue_adds_total", "Keys that the queue has handed to a worker.", "name");
    retries =
        counter("workqueue_retries_total", "Keys that were queued again after a failure.", "name");
    reconciles =
        counter("ballast_reconciles_total", "Reconciles, by result.", "controller", "result");
    waits =
        histogram("workqueue_queue_duration_seconds", "How long a ready key waits for a worker.");
    work = histogram("workqueue_work_duration_seconds", "How long a reconcile takes.");
    gauge("workqueue_depth", "Keys that wait for a worker.", BlockingKeyQueue::depth, Double::sum);
    gauge(
        "workqueue_unfinished_work_seconds",
        "The summed age of the running reconciles.",
        queue -> Arrays.stream(queue.runningFor()).sum() / 1e9,
        Double::sum);
    gauge(
        "workqueue_longest_running_processor_seconds",
        "The age of the oldest running reconcile.",
        queue -> Arrays.stream(queue.runningFor()).max().orElse(0) / 1e9,
        Double::max);
  }

  /** Starts the series of one queue. Queues that have one name share them. */
  public Series of(String controller, String name, BlockingKeyQueue queue) {
    adds.initLabelValues(name);
    retries.initLabelValues(name);
    var series = new Series(controller, name, queue);
    open.add(series);
    return series;
  }

  /** One queue's series, until it is closed. */
  public final class Series implements AutoCloseable {
    private final String controller;
    private final String name;
    private final BlockingKeyQueue queue;
    private boolean closed;

    private Series(String controller, String name, BlockingKeyQueue queue) {
      this.controller = controller;
      this.name = name;
      this.queue = queue;
    }

    public synchronized void reconciled(Duration waited, Duration took, Outcome outcome) {
      if (!closed) {
        adds.labelValues(name).inc();
        retries.labelValues(name).inc(outcome == Outcome.DONE ? 0 : 1);
        reconciles.labelValues(controller, outcome.label).inc();
        waits.labelValues(name).observe(waited.toNanos() / 1e9);
        work.labelValues(name).observe(took.toNanos() / 1e9);
      }
    }

    @Override
    public synchronized void close() {
      closed = true;
      open.remove(this);
      if (open.stream().noneMatch(other -> other.name.equals(name))) {
        List.of(adds, retries).forEach(counter -> counter.remove(name));
        List.of(waits, work).forEach(histogram -> histogram.remove(name));
      }
      if (open.stream().noneMatch(other -> other.controller.equals(controller))) {
        Arrays.stream(Outcome.values())
            .forEach(outcome -> reconciles.remove(controller, outcome.label));
      }
    }
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder()
        .name(name)
        .help(help)
        .labelNames(labels)
        .withoutExemplars()
        .register(registry);
  }

  private Histogram histogram(String name, String help) {
    return Histogram.builder()
        .name(name)
        .help(help)
        .labelNames("name")
        .classicOnly()
        .classicUpperBounds(1e-5, 1e-4, 0.001, 0.01, 0.1, 1, 10, 100)
        .withoutExemplars()
        .register(registry);
  }

  private void gauge(
      String name,
      String help,
      ToDoubleFunction<BlockingKeyQueue> value,
      BinaryOperator<Double> merge) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("name")
        .callback(series ->
            open.stream()
                .collect(
                    Collectors.toMap(it -> it.name, it -> value.applyAsDouble(it.queue), merge))
                .forEach((queue, merged) -> series.call(merged, queue)))
        .register(registry);
  }
}
