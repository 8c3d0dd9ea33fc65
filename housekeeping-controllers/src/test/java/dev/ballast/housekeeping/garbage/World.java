package dev.ballast.housekeeping.garbage;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import dev.ballast.api.Events;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Loops;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Deletion.Propagation;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.WorkQueue;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A model of the API server's deletion rules, with a collector on it. A test decides when each
 * watch event arrives and which queued key runs next.
 */
final class World {
  static final ResourceType MAPS = Kinds.CONFIG_MAP.type();
  static final ResourceType PODS = Kinds.POD.type();
  static final ResourceType WIDGETS =
      new ResourceType("example.com", "v1", "Widget", "widgets", true);
  static final List<ResourceType> TYPES = List.of(MAPS, PODS, WIDGETS);

  final Set<ResourceType> broken = ConcurrentHashMap.newKeySet();
  final Set<ResourceType> withdrawn = new HashSet<>();
  final Set<ResourceType> hanging = ConcurrentHashMap.newKeySet();
  final CompletableFuture<Void> recovery = new CompletableFuture<>();
  final List<ResourceType> listed = new CopyOnWriteArrayList<>();
  final List<String> warnings = new ArrayList<>();
  Consumer<Item> onCollected = _ -> {};

  private final Map<Key, Item> stored = new LinkedHashMap<>();
  private final Map<ResourceType, LateCache> caches = new LinkedHashMap<>();
  private final Set<Key> queued = new LinkedHashSet<>();
  private final Set<Key> delayed = new LinkedHashSet<>();
  private final Reconciler<Key> collector;
  private Reconciler<Key> monitors;
  private Instant now = Instant.EPOCH;
  private int serial;

  World() {
    TYPES.forEach(type -> caches.put(type, new LateCache()));
    Term term = mock(Term.class, withSettings().stubOnly());
    when(term.caches()).thenReturn(serving(Caches.class));
    when(term.reader()).thenReturn(serving(Reader.class));
    when(term.writer()).thenReturn(serving(Writer.class));
    when(term.discovery()).thenReturn(serving(Discovery.class));
    when(term.events()).thenReturn(serving(Events.class));
    when(term.queue()).thenReturn(serving(WorkQueue.class));
    when(term.loops()).thenReturn(serving(Loops.class));
    when(term.clock()).thenReturn(() -> now);
    when(term.flags())
        .thenReturn(
            new Flags() {
              @Override
              public <T> T get(Flag<T> flag) {
                return flag.parser().apply(flag.fallback());
              }
            });
    collector = GarbageCollection.controller().wire(term);
  }

  static Owner referenceTo(Item owner, boolean blocking) {
    return new Owner(
        owner.type().apiVersion(),
        owner.type().kind(),
        owner.metadata().name(),
        owner.uid(),
        false,
        blocking);
  }

  synchronized List<Item> objects() {
    return List.copyOf(stored.values());
  }

  synchronized Optional<Item> byUid(String uid) {
    return stored.values().stream().filter(it -> it.uid().equals(uid)).findFirst();
  }

  Item create(ResourceType type, String name, Owner... owners) {
    var metadata =
        new Metadata(
            new Key("team", name),
            "uid" + ++serial,
            "",
            0,
            Map.of(),
            List.of(),
            List.of(),
            now,
            null);
    return store(new Item(type, metadata), List.of(owners), List.of(), null);
  }

  void setOwners(Item item, List<Owner> owners) {
    store(item, owners, item.metadata().finalizers(), item.metadata().deleted());
  }

  void delete(Item item, Propagation propagation) {
    List<String> finalizers =
        switch (propagation) {
          case BACKGROUND -> List.of();
          case FOREGROUND -> List.of(Item.FOREGROUND);
          case ORPHAN -> List.of(Item.ORPHAN);
        };
    store(item, item.metadata().owners(), finalizers, now);
  }

  private Item store(Item item, List<Owner> owners, List<String> finalizers, Instant deleted) {
    Metadata old = item.metadata();
    var next =
        new Item(
            item.type(),
            new Metadata(
                old.key(),
                old.uid(),
                "" + ++serial,
                0,
                Map.of(),
                owners,
                finalizers,
                old.created(),
                deleted));
    boolean gone = deleted != null && finalizers.isEmpty();
    Item before = gone ? stored.remove(item.queueKey()) : stored.put(item.queueKey(), next);
    caches
        .get(item.type())
        .report(
            new Change<>(before == null ? null : before.metadata(), gone ? null : next.metadata()));
    return next;
  }

  void deliverOne(ResourceType type) {
    caches.get(type).deliverOne();
  }

  void reconcileOne(Random random) {
    if (!queued.isEmpty()) {
      Key key = List.copyOf(queued).get(random.nextInt(queued.size()));
      queued.remove(key);
      try {
        if ((key.name().contains("/") ? collector : monitors).reconcile(key)
            instanceof Result.Again) {
          delayed.add(key);
        }
      } catch (ApiException _) {
        delayed.add(key);
      }
    }
  }

  /** Runs until nothing is left to do, well short of the periodic sweep. */
  void settle(ResourceType... stalled) {
    var live =
        TYPES.stream().filter(type -> !List.of(stalled).contains(type)).map(caches::get).toList();
    Random random = new Random(0);
    for (int round = 0; round < 8; round++) {
      while (!queued.isEmpty() || live.stream().anyMatch(LateCache::isBehind)) {
        live.forEach(LateCache::deliverOne);
        reconcileOne(random);
      }
      now = now.plusSeconds(2);
      queued.addAll(delayed);
      delayed.clear();
    }
  }

  private <S> S serving(Class<S> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              if (method.getName().equals("list")) {
                beginList(((Kind<?>) arguments[0]).type());
              }
              return serve(method.getName(), arguments);
            }));
  }

  private void beginList(ResourceType type) {
    listed.add(type);
    if (hanging.contains(type)) {
      recovery.join();
    }
  }

  /** Makes a resource's cache report trouble. */
  void trouble(ResourceType type) {
    caches.get(type).trouble = Optional.of("its watch fails");
  }

  @SuppressWarnings("unchecked")
  private WorkQueue addLoop(Object reconciler) {
    monitors = (Reconciler<Key>) reconciler;
    return serving(WorkQueue.class);
  }

  private synchronized Object serve(String method, Object[] arguments) {
    return switch (method) {
      case "catalog", "refresh" -> catalog();
      case "add", "fold" -> queued.add((Key) arguments[0]);
      case "keyed" -> addLoop(arguments[1]);
      case "of" -> caches.get(((Kind<?>) arguments[0]).type());
      case "release", "every" -> null;
      case "warning" -> warnings.add(arguments[2] + ": " + arguments[3]);
      case "get" -> find(((Kind<?>) arguments[0]).type(), (Key) arguments[1]).map(Item::metadata);
      case "list" -> list(((Kind<?>) arguments[0]).type()).map(Item::metadata).toList();
      case "patch" ->
          patch(((Kind<?>) arguments[0]).type(), (Key) arguments[1], (Patch) arguments[2]);
      case "delete" ->
          collect((ResourceType) arguments[0], (Metadata) arguments[1], (Deletion) arguments[2]);
      default -> throw new UnsupportedOperationException(method);
    };
  }

  private Catalog catalog() {
    var entries =
        TYPES.stream()
            .filter(type -> !withdrawn.contains(type))
            .map(type -> new Catalog.Entry(type, Set.of("list", "watch", "delete"), Set.of()));
    return new Catalog(List.of(), Set.of(), entries.toList());
  }

  private Stream<Item> list(ResourceType type) {
    if (broken.contains(type) || withdrawn.contains(type)) {
      throw new ApiException(broken.contains(type) ? 500 : 404, "", "no answer for " + type);
    }
    return stored.values().stream().filter(it -> it.type().equals(type));
  }

  private Optional<Item> find(ResourceType type, Key key) {
    return list(type).filter(it -> it.metadata().key().equals(key)).findFirst();
  }

  private Metadata patch(ResourceType type, Key key, Patch patch) {
    Item item = find(type, key).orElseThrow(() -> new ApiException(404, "NotFound", "gone"));
    Metadata sent = Metadata.of(patch.body());
    require(sent.version().isEmpty() || sent.version().equals(item.metadata().version()));
    boolean ofOwners = patch.body().at("metadata", "ownerReferences").exists();
    Metadata old = item.metadata();
    return store(
            item,
            ofOwners ? sent.owners() : old.owners(),
            ofOwners ? old.finalizers() : sent.finalizers(),
            old.deleted())
        .metadata();
  }

  private boolean collect(ResourceType type, Metadata object, Deletion how) {
    Optional<Item> found = find(type, object.key()).filter(it -> it.uid().equals(object.uid()));
    found.ifPresent(item -> {
      require(!how.onlyIfUnchanged() || item.metadata().version().equals(object.version()));
      onCollected.accept(item);
      delete(item, how.propagation());
    });
    return found.isPresent();
  }

  private static void require(boolean precondition) {
    if (!precondition) {
      throw new ApiException(409, "Conflict", "the object has changed");
    }
  }
}
