package dev.ballast.hpa.metrics;

import dev.ballast.api.GoDuration;
import dev.ballast.api.object.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One metric's values in a reply. A bad item spoils only the autoscalers that need it.
 *
 * @param byName the values that could be read
 * @param doubt why they must not be trusted to scale down: some are stale, or were malformed
 */
public record Samples(Map<String, Sample> byName, Optional<String> doubt) {
  /** A value in thousandths, measured over the {@code window} that ended at {@code taken}. */
  public record Sample(long millis, Instant taken, Duration window) {}

  /** Reads the items called {@code names}. A {@code maxAge} of zero accepts any age. */
  public static Samples read(
      Metric metric,
      Map<String, Json> items,
      Collection<String> names,
      Duration maxAge,
      Instant now) {
    Map<String, Sample> samples = new HashMap<>();
    Optional<String> doubt = Optional.empty();
    for (String name : new TreeSet<>(names)) {
      Json item = items.get(name);
      String which = metric.isPerPod() ? "the sample of pod " + name : "a sample";
      try {
        Sample sample = item == null ? null : sample(metric, item, now);
        if (sample != null) {
          samples.put(name, sample);
          if (maxAge.isPositive() && sample.taken().isBefore(now.minus(maxAge))) {
            doubt =
                doubt.or(() ->
                    Optional.of(which + " is stale: it is over " + maxAge.toSeconds() + "s old"));
          }
        }
      } catch (IllegalArgumentException | ArithmeticException e) {
        doubt = doubt.or(() -> Optional.of(which + " is malformed: " + e.getMessage()));
      }
    }
    return new Samples(samples, doubt);
  }

  private static @Nullable Sample sample(Metric metric, Json item, Instant now) {
    List<Json> parts = metric.isResource() ? usages(metric, item) : List.of(item.at("value"));
    if (metric.isResource() && (parts.isEmpty() || !parts.stream().allMatch(Json::exists))) {
      return null;
    }
    long sum = parts.stream().mapToLong(Samples::amount).reduce(0, Math::addExact);
    Json window = item.at("window");
    return new Sample(
        sum,
        item.at("timestamp").instant().orElse(now),
        metric.isResource() && window.exists() ? GoDuration.parse(window.text()) : Duration.ZERO);
  }

  private static List<Json> usages(Metric metric, Json pod) {
    return pod.at("containers").list().stream()
        .filter(
            it -> metric.container().isEmpty() || it.at("name").text().equals(metric.container()))
        .map(it -> it.at("usage", metric.name()))
        .toList();
  }

  private static long amount(Json quantity) {
    long millis = Quantities.millis(quantity.text());
    if (millis < 0) {
      // It is what an adapter makes of NaN, and would ask for no pods at all.
      throw new IllegalArgumentException(quantity.text() + " is negative");
    }
    return millis;
  }
}
