package dev.ballast.runtime.queue;

import dev.ballast.api.object.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Decides whether another reconcile may start. One that has run for long is waiting on something
 * outside, such as a webhook, and stops counting; and a namespace with nothing running may start
 * one even when others have taken every worker. So one tenant's trouble holds no capacity that
 * another needs. A strict size allows neither, as upstream's worker flags do not.
 */
final class Workers {
  static final Duration STALLED = Duration.ofMillis(500);
  static final int MOST_IN_A_NAMESPACE = 256;
  private static final int MOST_IN_ALL = 1024;

  private final int size;
  private final boolean strict;
  private final SequencedMap<Key, Long> running = new LinkedHashMap<>();
  private final SequencedMap<Key, Long> busy = new LinkedHashMap<>();
  private final Map<String, Integer> runningIn = new HashMap<>();
  private final Map<String, Integer> busyIn = new HashMap<>();

  Workers(int size, boolean strict) {
    this.strict = strict;
    this.size = size;
  }

  /** Stops counting the reconciles that have stalled by {@code now}. */
  void advance(long now) {
    while (nextStall() <= now) {
      decrement(busyIn, busy.pollFirstEntry().getKey());
    }
  }

  long nextStall() {
    return busy.isEmpty() ? Long.MAX_VALUE : busy.firstEntry().getValue() + STALLED.toNanos();
  }

  boolean isFull() {
    return strict
        ? running.size() >= size
        : busy.size() >= 2L * size || running.size() >= MOST_IN_ALL;
  }

  boolean admits(String namespace) {
    return (busy.size() < size || !busyIn.containsKey(namespace))
        && runningIn.getOrDefault(namespace, 0) < MOST_IN_A_NAMESPACE;
  }

  void started(Key key, long now) {
    running.put(key, now);
    busy.put(key, now);
    runningIn.merge(key.namespace(), 1, Integer::sum);
    busyIn.merge(key.namespace(), 1, Integer::sum);
  }

  void ended(Key key) {
    running.remove(key);
    decrement(runningIn, key);
    if (busy.remove(key) != null) {
      decrement(busyIn, key);
    }
  }

  boolean isRunning(Key key) {
    return running.containsKey(key);
  }

  /** How long each running reconcile has taken so far, in nanoseconds. */
  long[] ages(long now) {
    return running.values().stream().mapToLong(start -> now - start).toArray();
  }

  private static void decrement(Map<String, Integer> counts, Key key) {
    counts.computeIfPresent(key.namespace(), (_, count) -> count == 1 ? null : count - 1);
  }
}
