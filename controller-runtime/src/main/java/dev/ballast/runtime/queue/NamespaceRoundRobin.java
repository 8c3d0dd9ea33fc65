package dev.ballast.runtime.queue;

import dev.ballast.api.object.Key;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keys in order of arrival within each namespace, while the namespaces take turns. */
final class NamespaceRoundRobin {
  private final SequencedMap<String, SequencedSet<Key>> lines = new LinkedHashMap<>();
  private int size;

  void add(Key key) {
    size += lines.computeIfAbsent(key.namespace(), _ -> new LinkedHashSet<>()).add(key) ? 1 : 0;
  }

  boolean contains(Key key) {
    SequencedSet<Key> line = lines.get(key.namespace());
    return line != null && line.contains(key);
  }

  void remove(Key key) {
    SequencedSet<Key> line = lines.get(key.namespace());
    if (line != null && line.remove(key)) {
      size--;
      if (line.isEmpty()) {
        lines.remove(key.namespace());
      }
    }
  }

  /** Takes the first key of the first namespace that may go, which then goes to the back. */
  @Nullable Key take(Predicate<String> mayGo) {
    for (var entry : lines.entrySet()) {
      if (mayGo.test(entry.getKey())) {
        Key key = entry.getValue().getFirst();
        lines.putLast(entry.getKey(), entry.getValue());
        remove(key);
        return key;
      }
    }
    return null;
  }

  int size() {
    return size;
  }
}
