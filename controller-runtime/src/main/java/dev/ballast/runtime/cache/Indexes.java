package dev.ballast.runtime.cache;

import dev.ballast.api.object.Key;
import dev.ballast.runtime.cache.Store.IndexFunction;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The indexes of one store, each built on first use. The store's lock guards them. */
final class Indexes {
  /** How many sweeps an unused index of a label lasts. Tenants choose those, so they add up. */
  static final int IDLE_SWEEPS = 10;

  private static final class Filed {
    /** A lone key stands for itself, since a set of one costs more than the rest of the index. */
    final Map<String, Object> keys = new HashMap<>();

    int idleSweeps;

    @SuppressWarnings("unchecked") // Only keys and sets of keys are put in.
    Collection<Key> get(String value) {
      return switch (keys.get(value)) {
        case null -> List.of();
        case Key key -> List.of(key);
        case Object several -> (Set<Key>) several;
      };
    }

    void refile(Key key, Collection<String> from, Collection<String> to) {
      for (String value : from) {
        if (!to.contains(value)) {
          remove(value, key);
        }
      }
      for (String value : to) {
        add(value, key);
      }
    }

    private void add(String value, Key key) {
      Collection<Key> filed = get(value);
      if (filed instanceof Set<Key> several) {
        several.add(key);
      } else if (filed.isEmpty()) {
        keys.put(value, key);
      } else if (!filed.contains(key)) {
        Set<Key> several = HashSet.newHashSet(2);
        several.addAll(filed);
        several.add(key);
        keys.put(value, several);
      }
    }

    private void remove(String value, Key key) {
      if (!keys.remove(value, key)
          && get(value) instanceof Set<Key> several
          && several.remove(key)
          && several.isEmpty()) {
        keys.remove(value);
      }
    }
  }

  private final Map<Key, Entry> entries;
  private final Map<IndexFunction, Filed> indexes = new HashMap<>();

  Indexes(Map<Key, Entry> entries) {
    this.entries = entries;
  }

  Collection<Key> keys(IndexFunction function, String value) {
    Filed index = indexes.computeIfAbsent(function, this::build);
    index.idleSweeps = 0;
    return index.get(value);
  }

  private Filed build(IndexFunction function) {
    var index = new Filed();
    entries.forEach((key, entry) -> index.refile(key, List.of(), function.apply(entry)));
    return index;
  }

  void changed(Key key, @Nullable Entry before, @Nullable Entry after) {
    indexes.forEach((function, index) ->
        index.refile(
            key,
            before == null ? List.of() : function.apply(before),
            after == null ? List.of() : function.apply(after)));
  }

  void drop(IndexFunction function) {
    indexes.remove(function);
  }

  void sweep() {
    indexes
        .entrySet()
        .removeIf(index ->
            index.getKey() instanceof IndexFunctions.Label
                && ++index.getValue().idleSweeps > IDLE_SWEEPS);
  }

  int size() {
    return indexes.size();
  }
}
