package dev.ballast.housekeeping.garbage;

import dev.ballast.api.Loops;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.housekeeping.garbage.OwnerGraph.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the graph's resources in step with what the server offers, and names what it cannot read.
 */
@Singleton
final class ResourceMonitors {
  static final ResourceType DEFINITIONS =
      new ResourceType(
          "apiextensions.k8s.io",
          "v1",
          "CustomResourceDefinition",
          "customresourcedefinitions",
          false);

  /** How long a new cache may take to fill before it counts as broken. */
  static final Duration FILLING = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(ResourceMonitors.class);
  private static final Key DISCOVERY = Key.of("discovery");
  private static final Set<String> VERBS = Set.of("list", "watch", "delete");
  private static final Set<String> EVENTS = Set.of("events", "events.events.k8s.io");
  private static final Set<String> REGISTRATIONS =
      Set.of(DEFINITIONS.toString(), "apiservices.apiregistration.k8s.io");
  private static final Duration PERIOD = Duration.ofSeconds(30);
  private static final Duration SWEEP_PERIOD = Duration.ofMinutes(5);

  /** Outlasts the age of a refreshed catalog, and the server's delay in publishing a change. */
  private static final Duration SETTLING = Duration.ofMillis(1500);

  private final Discovery discovery;
  private final Caches caches;
  private final OwnerGraph graph;
  private final Triggers triggers;
  private final WorkQueue queue;
  private final InstantSource clock;
  private final Map<ResourceType, Instant> withdrawn = new HashMap<>();
  private @Nullable Catalog followed;
  private Set<String> named = Set.of();
  private Instant nextSweep = Instant.MIN;
  private volatile Instant settledAt = Instant.MIN;

  @Inject
  ResourceMonitors(
      Discovery discovery,
      Caches caches,
      OwnerGraph graph,
      Triggers triggers,
      Loops loops,
      InstantSource clock) {
    this.discovery = discovery;
    this.caches = caches;
    this.graph = graph;
    this.triggers = triggers;
    this.clock = clock;
    this.queue = loops.keyed("garbage_collector_discovery", _ -> sync());
    queue.add(DISCOVERY);
  }

  /** One resource for each that can be collected, in its preferred version, by name. */
  static Map<String, ResourceType> collectable(Catalog catalog) {
    Map<String, ResourceType> types = new LinkedHashMap<>();
    catalog.resources().stream()
        .filter(entry -> entry.verbs().containsAll(VERBS))
        .forEach(entry -> types.putIfAbsent(entry.type().toString(), entry.type()));
    types.keySet().removeAll(EVENTS);
    return types;
  }

  synchronized Result sync() {
    Instant now = clock.instant();
    Catalog catalog = discovery.refresh();
    boolean changed = followed != null && !catalog.equals(followed);
    Map<String, ResourceType> wanted = collectable(catalog);
    for (Source source : graph.sources()) {
      ResourceType type = source.type();
      ResourceType offered = wanted.get(type.toString());
      if (type.equals(offered) || catalog.failed().contains(type.apiVersion())) {
        wanted.remove(type.toString());
        withdrawn.remove(type);
      } else if (offered != null || hasDrained(type, now)) {
        graph.remove(source);
        caches.release(Kind.metadataOnly(type));
        withdrawn.remove(type);
      }
    }
    open(wanted.values(), now);
    Set<String> broken = nameTrouble(catalog, now);
    boolean cured = !broken.containsAll(named);
    named = broken;
    if (changed || cured || !now.isBefore(nextSweep)) {
      triggers.sweep();
      nextSweep = now.plus(SWEEP_PERIOD);
    }
    followed = catalog;
    boolean settled = withdrawn.isEmpty() && now.isAfter(settledAt);
    return Result.againAt(now.plus(settled ? PERIOD : SETTLING));
  }

  /** A deleted definition's watch is kept a moment, as it has its objects' removals to deliver. */
  private boolean hasDrained(ResourceType type, Instant now) {
    return !now.isBefore(withdrawn.computeIfAbsent(type, _ -> now.plus(SETTLING)));
  }

  private void open(Collection<ResourceType> types, Instant now) {
    List<Source> opened =
        types.stream()
            .map(type -> new Source(type, caches.of(Kind.metadataOnly(type)), now))
            .toList();
    opened.forEach(graph::add);
    for (Source source : opened) {
      source.cache().onChange(change -> triggers.changed(source.type(), change));
      if (REGISTRATIONS.contains(source.type().toString())) {
        source.cache().onChange(_ -> expectNewKinds());
      }
    }
  }

  private void expectNewKinds() {
    settledAt = clock.instant().plus(SETTLING);
    queue.fold(DISCOVERY, SETTLING.dividedBy(5));
  }

  /** Returns every API that is broken, and logs those that were not before. */
  private Set<String> nameTrouble(Catalog catalog, Instant now) {
    Map<String, String> troubles = new TreeMap<>();
    catalog.failed().forEach(api -> troubles.put(api, "its discovery fails"));
    for (Source source : graph.sources()) {
      if (now.isAfter(source.opened().plus(FILLING)) && !withdrawn.containsKey(source.type())) {
        source.cache().trouble().ifPresent(why -> troubles.put(source.type().toString(), why));
      }
    }
    troubles.forEach((api, why) -> {
      if (!named.contains(api)) {
        LOG.warn(
            "Garbage collection goes on without {}, and holds what depends on it: {}", api, why);
      }
    });
    return troubles.keySet();
  }
}
