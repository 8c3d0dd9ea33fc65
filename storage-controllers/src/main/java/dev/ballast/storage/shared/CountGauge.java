package dev.ballast.storage.shared;

import dev.ballast.api.Metrics;
import dev.ballast.api.cache.Cache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A gauge of how many things have each set of labels. It follows changes, and so scans nothing. */
public final class CountGauge {
  private final Metrics.Gauge gauge;
  private final Map<List<String>, Integer> counts = new HashMap<>();

  /** Registers the gauge. */
  public CountGauge(Metrics metrics, String name, String help, String... labels) {
    gauge = metrics.gauge(name, help, List.of(labels));
  }

  /** Counts the objects of a cache that pass a test, each under its labels. */
  public <T> void follow(Cache<T> cache, Predicate<T> counted, Function<T, List<String>> labels) {
    cache.onChange(change ->
        replace(
            Stream.ofNullable(change.before()).filter(counted).map(labels).toList(),
            Stream.ofNullable(change.after()).filter(counted).map(labels).toList()));
  }

  /** Takes one off for each set of labels in {@code before}, and adds one for each after. */
  public synchronized void replace(List<List<String>> before, List<List<String>> after) {
    if (!before.equals(after)) {
      after.forEach(labels -> add(labels, 1));
      before.forEach(labels -> add(labels, -1));
    }
  }

  private void add(List<String> labels, int amount) {
    String[] values = labels.toArray(String[]::new);
    int count = counts.merge(labels, amount, Integer::sum);
    if (count == 0) {
      counts.remove(labels);
      gauge.remove(values);
    } else {
      gauge.set(count, values);
    }
  }
}
