package dev.ballast.housekeeping.garbage;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;

/**
 * Who owns whom, as far as the watches have shown. It stores nothing: the nodes are the shared
 * caches' metadata, and the edges an index on them. It may lag, so it can spare an object but never
 * condemn one.
 */
@Singleton
final class OwnerGraph {
  private static final Index<Metadata> BY_OWNER =
      object -> object.owners().stream().map(Owner::uid).distinct().toList();

  /** A resource in the graph, and when its cache was opened. */
  record Source(ResourceType type, Cache<Metadata> cache, Instant opened) {
    Optional<Item> get(Key key) {
      return cache.get(key).map(found -> new Item(type, found));
    }

    /** A group without a dot has no webhook or other server behind it. */
    boolean isBuiltIn() {
      return !type.group().contains(".");
    }

    boolean isTroubled() {
      return cache.trouble().isPresent();
    }

    /** Whether its cache is not yet full, and was opened less than {@code time} ago. */
    boolean isFilling(Instant now, Duration time) {
      return now.isBefore(opened.plus(time)) && isTroubled();
    }

    Stream<Item> all() {
      return cache.all().stream().map(found -> new Item(type, found));
    }
  }

  private final Map<String, Source> byResource = new ConcurrentHashMap<>();
  private final Map<String, List<Source>> byKind = new ConcurrentHashMap<>();

  @Inject
  OwnerGraph() {}

  synchronized void add(Source source) {
    byResource.put(source.type().toString(), source);
    refile(source.type().kind());
  }

  synchronized void remove(Source source) {
    byResource.remove(source.type().toString());
    refile(source.type().kind());
  }

  private void refile(String kind) {
    byKind.put(kind, sources().stream().filter(it -> it.type().kind().equals(kind)).toList());
  }

  List<Source> sources() {
    return List.copyOf(byResource.values());
  }

  /** The resources that may hold a dependent of {@code owner}. */
  List<Source> sourcesInReachOf(Item owner) {
    return byResource.values().stream()
        .filter(source -> source.type().namespaced() || !owner.type().namespaced())
        .toList();
  }

  Optional<Source> sourceOf(Owner reference) {
    return byKind.getOrDefault(reference.kind(), List.of()).stream()
        .filter(source -> reference.is(source.type()))
        .findFirst();
  }

  /** The object behind an {@link Item#queueKey}. */
  Optional<Item> find(Key queueKey) {
    String[] parts = queueKey.name().split("/", 2);
    return Optional.ofNullable(byResource.get(parts[0]))
        .flatMap(source -> source.get(new Key(queueKey.namespace(), parts[1])));
  }

  Optional<Item> owner(Item dependent, Owner reference) {
    return sourceOf(reference)
        .flatMap(source -> source.get(dependent.ownerKey(source.type(), reference)))
        .filter(owner -> owner.uid().equals(reference.uid()));
  }

  List<Item> dependents(Item owner) {
    List<Item> dependents = new ArrayList<>();
    for (Source source : byResource.values()) {
      for (Metadata found : source.cache().by(BY_OWNER, owner.uid())) {
        dependents.add(new Item(source.type(), found));
      }
    }
    dependents.removeIf(dependent -> !dependent.dependsOn(owner));
    return dependents;
  }

  /** Whether the graph shows every owner alive, so that there is nothing to ask the server. */
  boolean showsOwnersAlive(Item dependent) {
    return dependent.metadata().owners().stream()
        .allMatch(
            reference -> owner(dependent, reference).filter(it -> !it.isWaiting()).isPresent());
  }

  /** Whether {@code from} cannot go before {@code target} has, by a chain of foreground waits. */
  boolean waitsFor(Item from, Item target) {
    Set<String> seen = new HashSet<>();
    Deque<Item> next = new ArrayDeque<>(List.of(from));
    while (!next.isEmpty()) {
      Item item = next.pop();
      if (item.uid().equals(target.uid())) {
        return true;
      }
      if (item.isWaiting() && seen.add(item.uid())) {
        dependents(item).stream().filter(it -> it.blocks(item)).forEach(next::push);
      }
    }
    return false;
  }
}
