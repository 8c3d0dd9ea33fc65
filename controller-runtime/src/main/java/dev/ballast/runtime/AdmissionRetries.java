package dev.ballast.runtime;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.cache.CacheHold;
import dev.ballast.runtime.cache.SharedCaches;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * Wakes what admission has refused as soon as the rule changes. A kind of rule is watched only
 * while it refuses writes, so a healthy cluster pays for none of them.
 */
final class AdmissionRetries implements AutoCloseable {
  /** Twice the longest usual back-off, so whatever still waits has been refused again by then. */
  private static final Duration IDLE = Duration.ofMinutes(10);

  private final Map<AdmissionRule, CacheHold<Metadata>> watched =
      new EnumMap<>(AdmissionRule.class);
  private final Map<AdmissionRule, Long> lastRefusal = new EnumMap<>(AdmissionRule.class);
  private final SharedCaches caches;
  private final boolean wholeCluster;
  private final LongSupplier nanoTime;
  private final BiConsumer<AdmissionRule, String> retry;

  /** {@code retry} is given the changed rule's namespace, which is empty if it applies to all. */
  AdmissionRetries(
      SharedCaches caches,
      boolean wholeCluster,
      LongSupplier nanoTime,
      BiConsumer<AdmissionRule, String> retry) {
    this.caches = caches;
    this.wholeCluster = wholeCluster;
    this.nanoTime = nanoTime;
    this.retry = retry;
  }

  synchronized void refused(ApiException refusal) {
    for (AdmissionRule rule : AdmissionRule.behind(refusal)) {
      if (wholeCluster || rule.type().namespaced()) {
        watched.computeIfAbsent(rule, this::watch);
        lastRefusal.put(rule, nanoTime.getAsLong());
      }
    }
  }

  private CacheHold<Metadata> watch(AdmissionRule rule) {
    CacheHold<Metadata> hold = caches.hold(Kind.metadataOnly(rule.type()));
    hold.follow((before, after) ->
        retry.accept(rule, Objects.requireNonNull(after != null ? after : before).namespace()));

    return hold;
  }

  /** Ends the watches of the rules that have refused nothing for a while. */
  synchronized void releaseIdle() {
    long now = nanoTime.getAsLong();
    for (AdmissionRule rule : List.copyOf(watched.keySet())) {
      if (now - lastRefusal.getOrDefault(rule, now) > IDLE.toNanos()) {
        Objects.requireNonNull(watched.remove(rule)).close();
      }
    }
  }

  @Override
  public synchronized void close() {
    watched.values().forEach(CacheHold::close);
    watched.clear();
  }
}
