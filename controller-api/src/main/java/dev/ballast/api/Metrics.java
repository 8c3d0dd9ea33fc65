package dev.ballast.api;

import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;

/**
 * Adds series to {@code /metrics}. A metric with labels keeps at most 1,000 sets of values, and
 * ignores further ones, so do not label by object.
 */
public interface Metrics {
  /** Registers a counter, and returns the function that adds to it. */
  DoubleConsumer counter(String name, String help);

  /** Registers a gauge, which is read at each scrape. */
  void gauge(String name, String help, DoubleSupplier value);

  /** Registers a counter with labels. */
  default Counter counter(String name, String help, List<String> labels) {
    throw new UnsupportedOperationException("this registry has no labels");
  }

  /** Registers a gauge with labels. */
  default Gauge gauge(String name, String help, List<String> labels) {
    throw new UnsupportedOperationException("this registry has no labels");
  }

  /** Registers a histogram. {@code buckets} are its upper bounds. */
  default Histogram histogram(String name, String help, double[] buckets, List<String> labels) {
    throw new UnsupportedOperationException("this registry has no histograms");
  }

  /** A number that only rises. */
  interface Counter {
    /** Adds to the series that has these label values. */
    void add(double amount, String... labelValues);
  }

  /** A number that is set. */
  interface Gauge {
    /** Sets the series that has these label values. */
    void set(double value, String... labelValues);

    /** Ends the series that has these label values. */
    void remove(String... labelValues);
  }

  /** Counts values by bucket. */
  interface Histogram {
    /** Counts a value in the series that has these label values. */
    void observe(double value, String... labelValues);
  }
}
