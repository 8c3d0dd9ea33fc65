package dev.ballast.runtime.cache;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.runtime.cache.Store.IndexFunction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One controller's view of a shared cache. Closing it removes the listeners and indexes it added.
 */
final class CacheView<T> implements Cache<T>, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CacheView.class);

  private final CacheHold<T> hold;
  private final Mailbox mailbox;
  private final Map<Index<T>, IndexFunction> indexes = new ConcurrentHashMap<>();
  private final List<Runnable> unsubscribe = new ArrayList<>();
  private volatile boolean closed;

  CacheView(CacheHold<T> hold, Mailbox mailbox) {
    this.hold = hold;
    this.mailbox = mailbox;
  }

  @Override
  public Optional<T> get(Key key) {
    return Optional.ofNullable(hold.get(key)).map(hold::valueOf);
  }

  CacheHold<T> hold() {
    return hold;
  }

  @Override
  public List<T> all() {
    return collect(Store::all, _ -> true);
  }

  @Override
  public List<T> in(String namespace) {
    return collect(store -> store.filed(IndexFunctions.NAMESPACE, namespace), _ -> true);
  }

  @Override
  public List<T> ownedBy(Metadata owner) {
    return collect(
        store -> store.filed(IndexFunctions.CONTROLLER_UID, owner.uid()),
        object -> owner.namespace().isEmpty() || owner.namespace().equals(object.namespace()));
  }

  @Override
  public List<T> matching(String namespace, Selector selector) {
    return collect(
        store -> candidates(store, namespace, selector),
        object -> selector.matches(object.labels()));
  }

  /** The objects that meet the selector's rarest required value, else the whole namespace. */
  private static List<Entry> candidates(Store store, String namespace, Selector selector) {
    IndexFunction best = IndexFunctions.NAMESPACE;
    List<String> bestValues = List.of(namespace);
    int fewest = Integer.MAX_VALUE;
    for (Selector.Requirement requirement : selector.requirements()) {
      if (requirement.operator() == Selector.Operator.IN) {
        var label = new IndexFunctions.Label(requirement.key());
        var values =
            requirement.values().stream()
                .map(it -> IndexFunctions.Label.value(namespace, it))
                .toList();
        int count = values.stream().mapToInt(value -> store.count(label, value)).sum();
        if (count < fewest) {
          best = label;
          bestValues = values;
          fewest = count;
        }
      }
    }
    List<Entry> found = new ArrayList<>();
    synchronized (store) {
      for (String value : bestValues) {
        found.addAll(store.filed(best, value));
      }
    }
    return found;
  }

  @Override
  public List<T> by(Index<T> index, String value) {
    IndexFunction function = indexes.computeIfAbsent(index, _ -> entry -> valuesOf(index, entry));
    List<T> found = collect(store -> store.filed(function, value), _ -> true);
    if (closed) {
      dropIndexes(); // A reconcile that outlived its term must not pin its module.
    }
    return found;
  }

  private Collection<String> valuesOf(Index<T> index, Entry entry) {
    try {
      return hold.shown(entry) == null
          ? List.of()
          : List.copyOf(index.valuesOf(hold.valueOf(entry)));
    } catch (Throwable e) { // An index is a module's code, and runs on the shared watch's thread.

      LOG.warn("An index cannot file {}: {}", entry.metadata().key(), e.toString());
      return List.of();
    }
  }

  @Override
  public synchronized void onChange(Consumer<Change<T>> listener) {
    if (!closed) {
      unsubscribe.add(
          hold.subscribe(
              mailbox.subscriber((before, after) -> {
                if (!closed) {
                  listener.accept(
                      new Change<>(
                          before == null ? null : hold.valueOf(before),
                          after == null ? null : hold.valueOf(after)));
                }
              })));
    }
  }

  synchronized void follow(BiConsumer<@Nullable Metadata, @Nullable Metadata> listener) {
    if (!closed) {
      unsubscribe.add(hold.follow(listener));
    }
  }

  @Override
  public Optional<String> trouble() {
    return hold.trouble().map(Trouble::message);
  }

  private List<T> collect(Function<Store, List<Entry>> query, Predicate<Metadata> filter) {
    List<T> found = new ArrayList<>();
    for (Reflector reflector : hold.reflectors()) {
      for (Entry entry : query.apply(reflector.store())) {
        if (filter.test(entry.metadata()) && hold.shown(entry) != null) {
          found.add(hold.valueOf(entry));
        }
      }
    }
    return Collections.unmodifiableList(found);
  }

  private void dropIndexes() {
    hold.reflectors().forEach(reflector -> indexes.values().forEach(reflector.store()::dropIndex));
  }

  @Override
  public synchronized void close() {
    closed = true;
    unsubscribe.forEach(Runnable::run);
    dropIndexes();
    hold.close();
  }
}
