package dev.ballast.disruption;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.inject.Inject;

/**
 * The metadata watches of owners' kinds. Each lasts only while a budget rests on an owner of its
 * kind, so a kind that is removed from the cluster is not asked for again.
 */
final class OwnerWatches {
  private final Caches caches;
  private final Dependents dependents;
  private final Map<ResourceType, Watch> byType = new HashMap<>();
  private final Map<String, ResourceType> byOwner = new HashMap<>();

  private record Watch(Cache<Metadata> cache, Set<String> owners) {}

  @Inject
  OwnerWatches(Caches caches, Dependents dependents) {
    this.caches = caches;
    this.dependents = dependents;
  }

  /** The watch of {@code type}, if one is open. */
  synchronized Optional<Cache<Metadata>> of(ResourceType type) {
    return Optional.ofNullable(byType.get(type)).map(Watch::cache);
  }

  /** Keeps the watch of {@code type} open for the owner with this UID. */
  synchronized Cache<Metadata> hold(String owner, ResourceType type) {
    if (!type.equals(byOwner.get(owner))) {
      release(owner);
      byOwner.put(owner, type);
    }
    Watch watch = byType.computeIfAbsent(type, this::open);
    watch.owners().add(owner);
    return watch.cache();
  }

  synchronized void release(String owner) {
    ResourceType type = byOwner.remove(owner);
    Watch watch = type == null ? null : byType.get(type);
    if (type != null && watch != null && watch.owners().remove(owner) && watch.owners().isEmpty()) {
      byType.remove(type);
      caches.release(Kind.metadataOnly(type));
    }
  }

  private Watch open(ResourceType type) {
    Cache<Metadata> cache = caches.of(Kind.metadataOnly(type));
    cache.onChange(change -> dependents.wake(change.latest().uid()));
    return new Watch(cache, new HashSet<>());
  }
}
