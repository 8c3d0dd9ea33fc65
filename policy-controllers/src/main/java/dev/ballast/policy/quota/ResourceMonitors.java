package dev.ballast.policy.quota;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import io.kubernetes.client.proto.V1;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Caches the kinds that some quota names, and no others. */
final class ResourceMonitors {
  private final Map<Kind<? extends Described>, Monitor> open = new ConcurrentHashMap<>();
  private final Caches caches;
  private final BiConsumer<Monitor, Change<? extends Described>> listener;

  /** One kind's cache, and the keys that have been counted from it. */
  record Monitor(
      Kind<? extends Described> kind, Cache<? extends Described> cache, Set<String> keys) {
    boolean serves(V1.ResourceQuota quota) {
      return !Collections.disjoint(keys, quota.getSpec().getHardMap().keySet());
    }
  }

  /** The objects of one kind in one namespace, or why they are not known. */
  sealed interface Reading {
    record Known(List<? extends Described> objects) implements Reading {}

    record Unavailable(String cause) implements Reading {}
  }

  ResourceMonitors(Caches caches, BiConsumer<Monitor, Change<? extends Described>> listener) {
    this.caches = caches;
    this.listener = listener;
  }

  /** Reads only a cache that is in step: one that is filling or released looks empty. */
  Reading read(Kind<? extends Described> kind, Collection<String> keys, String namespace) {
    Monitor monitor = monitor(kind, keys);
    Optional<String> before = monitor.cache.trouble();
    List<? extends Described> objects = before.isEmpty() ? monitor.cache.in(namespace) : List.of();
    return before
        .or(monitor.cache::trouble)
        .or(() ->
            monitor.equals(open.get(kind))
                ? Optional.empty()
                : Optional.of("its watch has just ended"))
        .<Reading>map(Reading.Unavailable::new)
        .orElseGet(() -> new Reading.Known(objects));
  }

  private synchronized Monitor monitor(Kind<? extends Described> kind, Collection<String> keys) {
    Monitor monitor = open.computeIfAbsent(kind, this::start);
    monitor.keys.addAll(keys);
    return monitor;
  }

  private <T extends Described> Monitor start(Kind<T> kind) {
    Cache<T> cache = caches.of(kind);
    var monitor = new Monitor(kind, cache, ConcurrentHashMap.newKeySet());
    cache.onChange(change -> listener.accept(monitor, change));
    return monitor;
  }

  List<Monitor> all() {
    return List.copyOf(open.values());
  }

  synchronized void release(Monitor monitor) {
    if (open.remove(monitor.kind, monitor)) {
      caches.release(monitor.kind);
    }
  }
}
