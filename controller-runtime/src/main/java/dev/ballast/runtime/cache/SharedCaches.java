package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Scope;
import dev.ballast.runtime.wire.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The process's caches. A resource is listed, watched and decoded once for all the forms in which
 * it is held, for as long as anybody holds it.
 */
public final class SharedCaches implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SharedCaches.class);
  private static final Duration SWEEP = Duration.ofMinutes(1);

  /** A resource, whatever its version: they all share one sequence of resource versions. */
  private record Resource(String group, String plural) {
    Resource(ResourceType type) {
      this(type.group(), type.plural());
    }
  }

  /** The objects in one cache. */
  public record Contents(Scope scope, List<Metadata> objects) {}

  private record Observer(Resource resource, Consumer<Payload> consumer) {}

  private final Transport transport;
  private final List<String> namespaces;
  private final Runnable onUsable;
  private final Map<Resource, List<SharedWatch>> caches = new ConcurrentHashMap<>();
  private final List<Observer> observers = new CopyOnWriteArrayList<>();
  private final List<Reflector> everyReflector = new CopyOnWriteArrayList<>();
  private final List<Reflector> deferred = new ArrayList<>();
  private final NewKinds newKinds = new NewKinds(System.nanoTime());
  private boolean deferring;
  private long lastSweep = System.nanoTime();

  /** Watches {@code namespaces}, or all if there are none. {@code onUsable} runs as caches fill. */
  public SharedCaches(Transport transport, List<String> namespaces, Runnable onUsable) {
    this.transport = transport;
    this.namespaces = namespaces;
    this.onUsable = onUsable;
  }

  /** Takes a hold on the cache of {@code kind}, and opens it if it is the first. */
  public synchronized <T> CacheHold<T> hold(Kind<T> kind) {
    var resource = new Resource(kind.type());
    List<SharedWatch> ofResource =
        caches.computeIfAbsent(resource, _ -> new CopyOnWriteArrayList<>());
    Optional<SharedWatch> open = ofResource.stream().filter(it -> it.canServe(kind)).findFirst();
    SharedWatch watch =
        open.orElseGet(() ->
            new SharedWatch(
                kind,
                scopes(kind)
                    .map(scope -> new Reflector(scope, transport, new Reports(kind.type())))
                    .toList()));
    Form<?> form = watch.add(kind.form());
    if (open.isEmpty()) {
      ofResource.add(watch);
      everyReflector.addAll(watch.reflectors());
      deferred.addAll(watch.reflectors());
      startUnlessDeferring();
    }
    return new CacheHold<>(form, watch.reflectors(), () -> release(resource, watch, form));
  }

  /**
   * While {@code deferring}, a new cache does not list. Each form that joins a cache during its
   * list starts that list again, so a process that is still adding controllers defers them.
   */
  public synchronized void deferLists(boolean deferring) {
    this.deferring = deferring;
    startUnlessDeferring();
  }

  private void startUnlessDeferring() {
    if (!deferring) {
      deferred.forEach(Reflector::start);
      deferred.clear();
    }
  }

  private Stream<Scope> scopes(Kind<?> kind) {
    Scope whole = Scope.of(kind, "");
    if (!namespaces.isEmpty() && kind.type().namespaced()) {
      return namespaces.stream().map(namespace -> Scope.of(kind, namespace)).distinct();
    }
    if (!namespaces.isEmpty() && kind.type().equals(Kinds.NAMESPACE.type())) {
      return namespaces.stream().map(Key::of).filter(whole::covers).map(whole::only);
    }
    return Stream.of(whole);
  }

  private synchronized void release(Resource resource, SharedWatch watch, Form<?> form) {
    watch.remove(form);
    if (watch.isUnused()) {
      everyReflector.removeAll(watch.reflectors());
      caches.computeIfPresent(
          resource, (_, all) -> all.remove(watch) && all.isEmpty() ? null : all);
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
    everyReflector.forEach(reflector -> reflector.check(now));
    if (now - lastSweep > SWEEP.toNanos()) {
      lastSweep = now;
      reflectors().forEach(reflector -> reflector.timeline().sweep());
      reflectors().forEach(reflector -> reflector.store().sweep());
    }
  }

  /** The versions that a successor's caches must reach; empty while a watch owes us a removal. */
  public Optional<Map<String, Long>> versions() {
    Map<String, Long> versions = new HashMap<>();
    for (Reflector reflector : reflectors().toList()) {
      if (reflector.timeline().isBehind()) {
        return Optional.empty();
      }
      if (reflector.state().isUsable()) {
        versions.merge(reflector.scope().toString(), reflector.timeline().lastChange(), Math::max);
      }
    }
    return Optional.of(versions);
  }

  /** Holds each cache back until it has reached its version or, lacking one, has listed again. */
  public void require(Map<String, Long> versions) {
    reflectors()
        .forEach(reflector ->
            Optional.ofNullable(versions.get(reflector.scope().toString()))
                .ifPresentOrElse(
                    reflector.state()::requireVersion, reflector.state()::requireList));
  }

  /** Versions have gone backwards, as when etcd is restored: nothing cached can be trusted. */
  void distrustAll() {
    LOG.warn(
        "The server's versions have gone back, as after restoring etcd; listing everything again");
    require(Map.of());
  }

  /** For each resource, how long its quietest watch has said nothing. */
  public Map<String, Duration> watchAges() {
    long now = System.nanoTime();
    Map<String, Duration> ages = new HashMap<>();
    reflectors()
        .filter(reflector -> reflector.state().isUsable())
        .forEach(reflector ->
            ages.merge(
                reflector.scope().type().toString(),
                reflector.stalls().age(now),
                (a, b) -> a.compareTo(b) > 0 ? a : b));
    return ages;
  }

  /** Whether any cache still waits for its list. */
  public boolean isFilling() {
    return reflectors()
        .anyMatch(it ->
            (it.store().isFilling() && it.state().isUsable())
                || it.state()
                    .trouble()
                    .filter(trouble -> trouble.cause() == Trouble.Cause.FILLING)
                    .isPresent());
  }

  /** What each full cache holds. */
  public List<Contents> contents() {
    return reflectors()
        .filter(it -> it.state().isUsable())
        .map(
            it -> new Contents(it.scope(), it.store().all().stream().map(Entry::metadata).toList()))
        .toList();
  }

  Stream<Reflector> reflectorsOf(ResourceType type) {
    return caches.getOrDefault(new Resource(type), List.of()).stream()
        .flatMap(watch -> watch.reflectors().stream());
  }

  private Stream<Reflector> reflectors() {
    return everyReflector.stream();
  }

  @Override
  public void close() {
    reflectors().forEach(Reflector::close);
  }

  private final class Reports implements Reflector.Listener {
    private final Resource resource;
    private final boolean bringsKinds;

    Reports(ResourceType type) {
      resource = new Resource(type);
      bringsKinds = NewKinds.comeFrom(type);
    }

    @Override
    public void delivered(Payload object) {
      if (bringsKinds) {
        newKinds.heard(System.nanoTime());
      }
      for (Observer observer : observers) {
        if (observer.resource().equals(resource)) {
          observer.consumer().accept(object);
        }
      }
    }

    @Override
    public void usable() {
      onUsable.run();
    }

    @Override
    public boolean mayHaveNewKinds() {
      return newKinds.arePossible(
          reflectors()
              .filter(it ->
                  NewKinds.comeFrom(it.scope().type())
                      && it.scope().selector().equals(Selector.EVERYTHING)
                      && it.state().trouble().isEmpty())
              .map(it -> it.scope().type()),
          System.nanoTime());
    }

    @Override
    public void wentBack() {
      distrustAll();
    }
  }
}
