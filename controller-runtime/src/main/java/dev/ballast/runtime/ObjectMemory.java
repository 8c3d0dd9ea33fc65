package dev.ballast.runtime;

import dev.ballast.api.Memory;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.cache.TermCaches;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Remembers a value for each object, for as long as the cache has the object. */
final class ObjectMemory<V> implements Memory<V> {
  private final Map<String, V> byUid = new ConcurrentHashMap<>();
  private final Predicate<Metadata> isCached;
  private final Supplier<V> initial;

  ObjectMemory(TermCaches caches, Kind<?> kind, Supplier<V> initial) {
    this.isCached = object -> caches.has(kind, object);
    this.initial = initial;
    caches.follow(
        kind,
        (before, after) -> {
          if (before != null && after == null) {
            byUid.remove(before.uid());
          }
        });
  }

  @Override
  public V of(Metadata object) {
    V known = byUid.get(object.uid());
    if (known != null) {
      return known;
    }
    // Made outside the map's lock, which a removal takes while it holds the cache's.
    V fresh = initial.get();
    V value = Objects.requireNonNullElse(byUid.putIfAbsent(object.uid(), fresh), fresh);
    if (!isCached.test(object)) {
      byUid.remove(object.uid()); // It went during this reconcile, and will not be reported again.
    }
    return value;
  }
}
