package dev.ballast.runtime.cache;

import dev.ballast.api.object.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Entries by key and by index. Each method is atomic, and subscribers hear of changes in order. */
final class Store {
  /** Runs while the store is locked, so it only takes note. */
  interface Subscriber {
    void changed(@Nullable Entry before, @Nullable Entry after);
  }

  /** An index, built on first use. Equal instances are one index. */
  interface IndexFunction extends Function<Entry, Collection<String>> {}

  private final Map<Key, Entry> entries = new HashMap<>();
  private final Map<IndexFunction, Map<String, Set<Key>>> indexes = new HashMap<>();
  private final List<Subscriber> subscribers = new ArrayList<>();

  synchronized @Nullable Entry get(Key key) {
    return entries.get(key);
  }

  synchronized List<Entry> all() {
    return new ArrayList<>(entries.values());
  }

  synchronized List<Entry> filed(IndexFunction filing, String value) {
    Set<Key> keys = index(filing).getOrDefault(value, Set.of());
    List<Entry> found = new ArrayList<>(keys.size());
    keys.forEach(key -> found.add(entries.get(key)));
    return found;
  }

  synchronized int count(IndexFunction filing, String value) {
    return index(filing).getOrDefault(value, Set.of()).size();
  }

  synchronized void dropIndex(IndexFunction filing) {
    indexes.remove(filing);
  }

  /** Tells {@code subscriber} of every entry, and then of every change. */
  synchronized void subscribe(Subscriber subscriber) {
    entries.values().forEach(entry -> subscriber.changed(null, entry));
    subscribers.add(subscriber);
  }

  synchronized void unsubscribe(Subscriber subscriber) {
    subscribers.remove(subscriber);
  }

  synchronized void put(Entry entry) {
    Key key = entry.metadata().key();
    Entry before = entries.get(key);
    if (before != null && !before.metadata().uid().equals(entry.metadata().uid())) {
      remove(key);
    }
    changed(key, entries.put(key, entry), entry);
  }

  synchronized void remove(Key key) {
    Entry before = entries.remove(key);
    if (before != null) {
      changed(key, before, null);
    }
  }

  /** Swaps the contents at once, and returns whether anything vanished. */
  synchronized boolean replace(Map<Key, Entry> next) {
    List<Key> vanished = entries.keySet().stream().filter(key -> !next.containsKey(key)).toList();
    vanished.forEach(this::remove);
    next.forEach((key, entry) -> {
      if (!entry.equals(entries.get(key))) {
        put(entry);
      }
    });
    return !vanished.isEmpty();
  }

  private Map<String, Set<Key>> index(IndexFunction filing) {
    return indexes.computeIfAbsent(
        filing,
        _ -> {
          Map<String, Set<Key>> index = new HashMap<>();
          entries.forEach((key, entry) -> refile(index, key, List.of(), filing.apply(entry)));
          return index;
        });
  }

  private void changed(Key key, @Nullable Entry before, @Nullable Entry after) {
    indexes.forEach((filing, index) ->
        refile(
            index,
            key,
            before == null ? List.of() : filing.apply(before),
            after == null ? List.of() : filing.apply(after)));
    subscribers.forEach(subscriber -> subscriber.changed(before, after));
  }

  private static void refile(
      Map<String, Set<Key>> index, Key key, Collection<String> from, Collection<String> to) {
    for (String value : from) {
      Set<Key> keys = to.contains(value) ? null : index.get(value);
      if (keys != null && keys.remove(key) && keys.isEmpty()) {
        index.remove(value);
      }
    }
    for (String value : to) {
      index.computeIfAbsent(value, _ -> HashSet.newHashSet(1)).add(key);
    }
  }
}
