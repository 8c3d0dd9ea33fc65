package dev.ballast.runtime.queue;

import dev.ballast.api.object.Key;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** At most one timer for each key: the earliest that was asked for. */
final class Timers {
  private record Timer(long due, long order, Key key) {}

  private final Map<Key, Timer> byKey = new HashMap<>();
  private final NavigableSet<Timer> byTime =
      new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::order));
  private long created;

  void set(Key key, long due) {
    Timer existing = byKey.get(key);
    if (existing == null || due < existing.due()) {
      cancel(key);
      var timer = new Timer(due, created++, key);
      byKey.put(key, timer);
      byTime.add(timer);
    }
  }

  void cancel(Key key) {
    Timer timer = byKey.remove(key);
    if (timer != null) {
      byTime.remove(timer);
    }
  }

  boolean contains(Key key) {
    return byKey.containsKey(key);
  }

  int size() {
    return byKey.size();
  }

  Iterable<Key> keys() {
    return List.copyOf(byKey.keySet());
  }

  /** Takes a key whose time has come. */
  @Nullable Key takeDue(long now) {
    if (nextDue() > now) {
      return null;
    }
    Key key = byTime.first().key();
    cancel(key);
    return key;
  }

  long nextDue() {
    return byTime.isEmpty() ? Long.MAX_VALUE : byTime.first().due();
  }
}
