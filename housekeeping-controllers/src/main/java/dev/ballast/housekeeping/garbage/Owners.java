package dev.ballast.housekeeping.garbage;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.api.Events;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.housekeeping.garbage.OwnerGraph.Source;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Asks the server about owners. One is gone only if the server says so of its name or UID. */
@Singleton
final class Owners {
  private static final String INVALID_NAMESPACE = "OwnerRefInvalidNamespace";

  /** A UID never returns, unless etcd is restored, so one answer serves all of its dependents. */
  private static final Duration ABSENCE_HOLDS = Duration.ofSeconds(30);

  /** How long a dependent may stay hidden behind a broken API, and still be orphaned. */
  private static final Duration LONGEST_OUTAGE = Duration.ofDays(30);

  private static final int MOST_REMEMBERED = 50_000;

  private record Lookup(ResourceType type, Key key, String uid) {}

  private final OwnerGraph graph;
  private final Reader reader;
  private final Discovery discovery;
  private final Events events;
  private final SharedReads<Lookup, Standing> lookups = new SharedReads<>();
  private final Map<Lookup, Boolean> absent;
  private final Map<String, ResourceType> removed;
  private final Map<String, Boolean> orphaned;

  @Inject
  Owners(OwnerGraph graph, Reader reader, Discovery discovery, Events events, InstantSource clock) {
    this.graph = graph;
    this.reader = reader;
    this.discovery = discovery;
    this.events = events;
    this.absent = expiring(ABSENCE_HOLDS, clock);
    this.removed = expiring(Duration.ofMinutes(15), clock);
    this.orphaned = expiring(LONGEST_OUTAGE, clock);
  }

  private static <K, V> Map<K, V> expiring(Duration life, InstantSource clock) {
    return Caffeine.newBuilder()
        .maximumSize(MOST_REMEMBERED)
        .expireAfterWrite(life)
        .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
        .executor(Runnable::run)
        .<K, V>build()
        .asMap();
  }

  void sawRemoval(Item owner) {
    removed.put(owner.uid(), owner.type());
  }

  /** Spares the dependents of {@code owner} that show up only after it is gone. */
  void sawOrphaning(Item owner) {
    orphaned.put(owner.uid(), true);
  }

  Standing standing(Item dependent, Owner reference) {
    Optional<ResourceType> known = typeOf(reference);
    if (known.isEmpty()) {
      return new Standing.Unresolved("OwnerUnknown", whyUnknown(reference));
    }
    ResourceType type = known.get();
    if (type.namespaced() && !dependent.type().namespaced()) {
      return new Standing.Unresolved(
          INVALID_NAMESPACE,
          "Never collected: it has no namespace, so it cannot be owned by " + describe(reference));
    }
    Lookup lookup = new Lookup(type, dependent.ownerKey(type, reference), reference.uid());
    Standing standing = lookups.ask(lookup, () -> ask(lookup));
    if (!(standing instanceof Standing.Gone)) {
      return standing;
    }
    if (orphaned.containsKey(reference.uid())) {
      return new Standing.Orphaned();
    }
    warnIfElsewhere(dependent, reference);
    return standing;
  }

  /**
   * As upstream, an owner is sought only in the version that names it. Whatever a reference to a
   * retired version has kept for years must not go at a takeover.
   */
  private Optional<ResourceType> typeOf(Owner reference) {
    Predicate<ResourceType> isNamed =
        type ->
            type.apiVersion().equals(reference.apiVersion())
                && (type.kind().equals(reference.kind())
                    || type.kind().toLowerCase(Locale.ROOT).equals(reference.kind()));
    return graph
        .sourceOf(reference)
        .map(Source::type)
        .filter(isNamed)
        .or(() ->
            discovery.catalog().resources().stream()
                .map(Catalog.Entry::type)
                .filter(isNamed)
                .findFirst())
        .or(() -> Optional.ofNullable(removed.get(reference.uid())).filter(isNamed));
  }

  private String whyUnknown(Owner reference) {
    String cause =
        discovery.catalog().failed().contains(reference.apiVersion())
            ? "the discovery of %s fails"
            : "the server offers no such kind in %s";
    return "Kept, as its owner %s cannot be looked up: %s"
        .formatted(describe(reference), cause.formatted(reference.apiVersion()));
  }

  private Standing ask(Lookup lookup) {
    if (absent.containsKey(lookup)) {
      return new Standing.Gone();
    }
    try {
      Optional<Metadata> owner = fetch(lookup).filter(it -> it.uid().equals(lookup.uid()));
      if (owner.isEmpty()) {
        absent.put(lookup, true);
        return new Standing.Gone();
      }
      return new Item(lookup.type(), owner.get()).isWaiting()
          ? new Standing.Waiting()
          : new Standing.Living();
    } catch (ApiException e) {
      return new Standing.Unreachable(e);
    }
  }

  private Optional<Metadata> fetch(Lookup lookup) {
    try {
      return reader.get(Kind.metadataOnly(lookup.type()), lookup.key());
    } catch (ApiException e) {
      if (e.isNotFound() && wentWithItsDefinition(lookup)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Deleting a CRD deletes its objects, and then leaves no address at which to confirm that. */
  private boolean wentWithItsDefinition(Lookup lookup) {
    return removed.containsKey(lookup.uid())
        && reader
            .get(Kind.metadataOnly(ResourceMonitors.DEFINITIONS), Key.of(lookup.type().toString()))
            .isEmpty();
  }

  private void warnIfElsewhere(Item dependent, Owner reference) {
    if (removed.containsKey(reference.uid())) {
      return;
    }
    String namespace = dependent.metadata().namespace();
    graph.sourceOf(reference).filter(source -> source.type().namespaced()).stream()
        .flatMap(Source::all)
        .filter(
            it -> it.uid().equals(reference.uid()) && !it.metadata().namespace().equals(namespace))
        .findAny()
        .ifPresent(_ ->
            events.warning(
                dependent.kind(),
                dependent.metadata(),
                INVALID_NAMESPACE,
                "Its owner %s is in another namespace, which counts as gone"
                    .formatted(describe(reference))));
  }

  static String describe(Owner reference) {
    return "%s %s (%s)".formatted(reference.kind(), reference.name(), reference.apiVersion());
  }
}
