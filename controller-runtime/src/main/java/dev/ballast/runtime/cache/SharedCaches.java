package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Scope;
import dev.ballast.runtime.wire.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The process's caches. Each is listed and watched once, for as long as anybody holds it. */
public final class SharedCaches implements AutoCloseable {
  private static final Duration SWEEP = Duration.ofMinutes(1);

  /** One cache: a feed for the cluster, or one for each watched namespace. */
  private static final class Shared {
    final Kind<?> kind;
    final List<Reflector> feeds;
    int holders;

    Shared(Kind<?> kind, List<Reflector> feeds) {
      this.kind = kind;
      this.feeds = feeds;
    }
  }

  /** A resource, whatever its version: they all share one sequence of resource versions. */
  private record Resource(String group, String plural) {
    Resource(ResourceType type) {
      this(type.group(), type.plural());
    }
  }

  private record Observer(Resource resource, Consumer<Payload> consumer) {}

  private final Transport transport;
  private final List<String> namespaces;
  private final Runnable onUsable;
  private final Map<Resource, List<Shared>> caches = new ConcurrentHashMap<>();
  private final List<Observer> observers = new CopyOnWriteArrayList<>();
  private long lastSweep = System.nanoTime();

  /** Watches {@code namespaces}, or all if there are none. {@code onUsable} runs as caches fill. */
  public SharedCaches(Transport transport, List<String> namespaces, Runnable onUsable) {
    this.transport = transport;
    this.namespaces = namespaces;
    this.onUsable = onUsable;
  }

  /** Takes a hold on the cache of {@code kind}, and opens it if it is the first. */
  public synchronized <T> CacheHold<T> hold(Kind<T> kind) {
    List<Shared> ofResource =
        caches.computeIfAbsent(new Resource(kind.type()), _ -> new CopyOnWriteArrayList<>());
    Shared shared =
        ofResource.stream().filter(it -> serves(it.kind, kind)).findFirst().orElse(null);
    if (shared == null) {
      shared = new Shared(kind, scopes(kind).map(scope -> feed(scope, kind.form())).toList());
      ofResource.add(shared);
      shared.feeds.forEach(Reflector::start);
    }
    shared.holders++;
    Shared held = shared;
    return new CacheHold<>(kind, held.feeds, () -> release(held));
  }

  // Metadata rides on any cache of the resource, except a projection, whose module could not
  // unload.
  private static boolean serves(Kind<?> cached, Kind<?> wanted) {
    return cached.equals(wanted)
        || (wanted.form() instanceof Form.MetadataOnly
            && cached.selector().equals(wanted.selector())
            && !(cached.form() instanceof Form.Projection
                || cached.form() instanceof Form.Records));
  }

  private Stream<Scope> scopes(Kind<?> kind) {
    ResourceType type = kind.type();
    if (!namespaces.isEmpty() && type.namespaced()) {
      return namespaces.stream().map(namespace -> new Scope(type, namespace, "", kind.selector()));
    }
    if (!namespaces.isEmpty() && type.equals(Kinds.NAMESPACE.type())) {
      return namespaces.stream().map(name -> new Scope(type, "", name, kind.selector()));
    }
    return Stream.of(new Scope(type, "", "", kind.selector()));
  }

  private Reflector feed(Scope scope, Form<?> form) {
    var resource = new Resource(scope.type());
    Consumer<Payload> tell =
        object -> {
          for (Observer observer : observers) {
            if (observer.resource().equals(resource)) {
              observer.consumer().accept(object);
            }
          }
        };
    return new Reflector(scope, form, transport, tell, onUsable);
  }

  private synchronized void release(Shared shared) {
    if (--shared.holders == 0) {
      shared.feeds.forEach(Reflector::close);
      caches.computeIfPresent(
          new Resource(shared.kind.type()),
          (_, all) -> all.remove(shared) && all.isEmpty() ? null : all);
    }
  }

  /** Shows {@code consumer} what the watches of {@code type} deliver, until the result is run. */
  public Runnable observe(ResourceType type, Consumer<Payload> consumer) {
    var observer = new Observer(new Resource(type), consumer);
    observers.add(observer);
    return () -> observers.remove(observer);
  }

  /** Looks after the watches. One thread calls it, a few times a second. */
  public void check() {
    long now = System.nanoTime();
    feeds().forEach(feed -> feed.check(now));
    if (now - lastSweep > SWEEP.toNanos()) {
      lastSweep = now;
      feeds().forEach(feed -> feed.timeline().sweep());
    }
  }

  /** The versions that a successor's caches must reach; empty while a watch owes us a removal. */
  public Optional<Map<String, Long>> versions() {
    Map<String, Long> versions = new HashMap<>();
    for (Reflector feed : feeds().toList()) {
      if (feed.timeline().isBehind()) {
        return Optional.empty();
      }
      if (feed.control().isUsable()) {
        versions.merge(feed.scope().toString(), feed.timeline().lastChange(), Math::max);
      }
    }
    return Optional.of(versions);
  }

  /** Holds each cache back until it has reached its version or, lacking one, has listed again. */
  public void require(Map<String, Long> versions) {
    feeds()
        .forEach(feed ->
            Optional.ofNullable(versions.get(feed.scope().toString()))
                .ifPresentOrElse(feed.control()::requireVersion, feed.control()::requireList));
  }

  /** For each resource, how long its quietest watch has said nothing. */
  public Map<String, Duration> watchAges() {
    long now = System.nanoTime();
    Map<String, Duration> ages = new HashMap<>();
    feeds()
        .filter(feed -> feed.control().isUsable())
        .forEach(feed ->
            ages.merge(
                feed.scope().type().toString(),
                feed.silence().age(now),
                (a, b) -> a.compareTo(b) > 0 ? a : b));
    return ages;
  }

  Stream<Reflector> feedsOf(ResourceType type) {
    return caches.getOrDefault(new Resource(type), List.of()).stream()
        .flatMap(shared -> shared.feeds.stream());
  }

  private Stream<Reflector> feeds() {
    return caches.values().stream().flatMap(List::stream).flatMap(shared -> shared.feeds.stream());
  }

  @Override
  public void close() {
    feeds().forEach(Reflector::close);
  }
}
