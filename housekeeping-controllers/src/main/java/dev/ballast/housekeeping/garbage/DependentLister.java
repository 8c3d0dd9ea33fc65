package dev.ballast.housekeeping.garbage;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.housekeeping.garbage.OwnerGraph.Source;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;

/**
 * Finds the dependents that a lagging watch has not shown yet, by listing resources in the owner's
 * reach. Owners that are deleted together share the lists, and none waits long for a sick API.
 */
@Singleton
final class DependentLister {
  /** The longest that one deletion waits for resources that may have nothing to do with it. */
  static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final int LISTS_AT_ONCE = 8;

  /**
   * An owner's dependents.
   *
   * @param unread the resources that may hold more, each with the cause
   */
  record Listing(List<Item> dependents, Map<Source, String> unread) {
    static Listing failed(Source source, String cause) {
      return new Listing(List.of(), Map.of(source, cause));
    }
  }

  private record Scope(ResourceType type, String namespace) {}

  private final OwnerGraph graph;
  private final Reader reader;
  private final SharedReads<Scope, Listing> lists = new SharedReads<>();

  /** The APIs with a list that is late. They get no other until it ends. */
  private final Map<String, Future<?>> overdue = new ConcurrentHashMap<>();

  @Inject
  DependentLister(OwnerGraph graph, Reader reader) {
    this.graph = graph;
    this.reader = reader;
  }

  /** The graph's dependents of {@code owner}, and those on the server among {@code listed}. */
  Listing of(Item owner, Predicate<Source> listed) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    String namespace = owner.metadata().namespace();
    List<Listing> listings =
        graph.sourcesInReachOf(owner).stream()
            .filter(listed)
            .sorted(Comparator.comparing(source -> !source.isBuiltIn()))
            .gather(Gatherers.mapConcurrent(LISTS_AT_ONCE, it -> listBy(deadline, it, namespace)))
            .toList();
    Stream<Item> unseen =
        listings.stream()
            .flatMap(listing -> listing.dependents().stream())
            .filter(it -> it.dependsOn(owner));
    Map<Source, String> unread = new LinkedHashMap<>();
    listings.forEach(listing -> unread.putAll(listing.unread()));
    return new Listing(
        Stream.concat(unseen, graph.dependents(owner).stream()).distinct().toList(), unread);
  }

  /** A late list is left to end by itself: an interrupt would close the shared connection. */
  private Listing listBy(long deadline, Source source, String namespace) {
    String api = source.type().apiVersion();
    overdue.values().removeIf(Future::isDone);
    Listing late = Listing.failed(source, "no answer within " + PATIENCE.toSeconds() + " s");
    if ((overdue.containsKey(api) && !source.isBuiltIn()) || deadline - System.nanoTime() <= 0) {
      return late;
    }
    var list =
        new FutureTask<>(
            () -> lists.ask(new Scope(source.type(), namespace), () -> unseen(source, namespace)));
    Thread.ofVirtual().name("dependents").start(list);
    try {
      return list.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException _) {
      overdue.put(api, list);
      return late;
    } catch (ExecutionException e) {
      return Listing.failed(source, String.valueOf(e.getCause()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return late;
    }
  }

  private Listing unseen(Source source, String namespace) {
    try {
      List<Item> unseen =
          reader.list(Kind.metadataOnly(source.type()), namespace).stream()
              .filter(object -> !object.owners().isEmpty())
              .filter(object -> source.cache().get(object.key()).filter(object::equals).isEmpty())
              .map(object -> new Item(source.type(), object))
              .toList();
      return new Listing(unseen, Map.of());
    } catch (ApiException e) {
      return Listing.failed(source, e.getMessage());
    }
  }
}
