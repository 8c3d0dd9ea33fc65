package dev.ballast.runtime.cache;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges three sources into one store, so that <b>you read your writes</b>: lists, the watch, and
 * the replies to our own writes.
 *
 * <p>The watch is complete but may be late; replies are early but cover only what we wrote. So a
 * reply is kept only while it is ahead of the watch, and a watch event is skipped while the store
 * is ahead of it. A removal leaves no entry to compare with, so a tombstone, by UID, holds its
 * place until the watch catches up. A list outranks every write that was answered before it began,
 * whatever the versions say, since etcd may have been restored; writes answered during it are
 * applied again on top.
 */
final class Timeline {
  /** Hides every event of a name up to {@code seen}, and those of one UID up to {@code through}. */
  private record Tombstone(String uid, long seen, long through) {
    boolean hides(String otherUid, long version) {
      return uid.equals(otherUid) ? version <= through : version < seen;
    }

    Tombstone later(Tombstone other) {
      return (uid.equals(other.uid) ? other.through > through : other.seen >= seen) ? other : this;
    }
  }

  private final Store store;
  private final Map<Key, Tombstone> tombstones = new HashMap<>();
  private Map<Key, Tombstone> tombstonesAtLastSweep = Map.of();
  private @Nullable List<Runnable> writesDuringList;
  private final Set<String> awaitedRemovals = new HashSet<>();
  private long watched;
  private long awaited;
  private long lastChange;

  Timeline(Store store) {
    this.store = store;
  }

  synchronized void listBegan() {
    writesDuringList = new ArrayList<>();
  }

  synchronized void listFailed() {
    writesDuringList = null;
  }

  synchronized void listed(Map<Key, Entry> entries, long version) {
    List<Runnable> overlapping = writesDuringList == null ? List.of() : writesDuringList;
    writesDuringList = null;
    tombstones.clear();
    awaitedRemovals.clear();
    watched = version;
    awaited = 0;
    // One lock around both steps, or a reader could see the list without our later writes.
    synchronized (store) {
      boolean vanished = store.replace(entries);
      lastChange =
          vanished ? version : entries.values().stream().mapToLong(Entry::version).max().orElse(0);
      overlapping.forEach(Runnable::run);
    }
  }

  /** The watch reports an addition or a change. {@code entry} is decoded only if it is news. */
  synchronized void observed(Metadata metadata, Supplier<Entry> entry) {
    long version = advance(metadata);
    if (isNews(metadata, version)) {
      store.put(entry.get());
    }
  }

  /** The watch reports a removal. */
  synchronized void observedRemoval(Metadata metadata) {
    long version = advance(metadata);
    awaitedRemovals.remove(metadata.uid());
    Entry known = store.get(metadata.key());
    if (known != null && known.version() <= version) {
      store.remove(metadata.key());
    }
  }

  synchronized void bookmarked(long version) {
    watched = Math.max(watched, version);
  }

  /** We wrote this object, and it belongs in the store. */
  synchronized void written(Entry entry) {
    remember(() -> written(entry));
    if (entry.version() > watched && isNews(entry.metadata(), entry.version())) {
      store.put(entry);
      expect(entry.version());
    }
  }

  /** We wrote this object so that it no longer matches the selector. */
  synchronized void left(Metadata metadata) {
    remember(() -> left(metadata));
    long version = Versions.parse(metadata.version());
    if (version > watched && isNews(metadata, version)) {
      bury(metadata, version);
    }
  }

  /** We deleted this object, or learnt that it is gone. */
  synchronized void deleted(Metadata metadata) {
    remember(() -> deleted(metadata));
    bury(metadata, Long.MAX_VALUE);
  }

  /** We caused an event with this version, which the watch has yet to bring. */
  synchronized void expect(long version) {
    awaited = Math.max(awaited, version);
    lastChange = Math.max(lastChange, version);
  }

  /** Whether the watch still owes us the event of one of our own writes. */
  synchronized boolean isBehind() {
    return awaited > watched || !awaitedRemovals.isEmpty();
  }

  /** The version up to which the store is complete. */
  synchronized long watched() {
    return watched;
  }

  /** The version that another process's watch must reach to hold all that this store does. */
  synchronized long lastChange() {
    return lastChange;
  }

  /**
   * Forgets the tombstones that the previous sweep saw, unless the watch still owes their events.
   */
  synchronized void sweep() {
    if (!isBehind()) {
      tombstonesAtLastSweep.forEach(tombstones::remove);
      tombstonesAtLastSweep = Map.copyOf(tombstones);
    }
  }

  private void remember(Runnable write) {
    if (writesDuringList != null) {
      writesDuringList.add(write);
    }
  }

  private long advance(Metadata metadata) {
    long version = Versions.parse(metadata.version());
    watched = Math.max(watched, version);
    lastChange = Math.max(lastChange, version);
    return version;
  }

  private boolean isNews(Metadata metadata, long version) {
    Tombstone tombstone = tombstones.get(metadata.key());
    if (tombstone != null && tombstone.hides(metadata.uid(), version)) {
      return false;
    }
    Entry known = store.get(metadata.key());
    return known == null || known.version() < version || version == Versions.UNORDERED;
  }

  private void bury(Metadata metadata, long through) {
    Key key = metadata.key();
    Entry known = store.get(key);
    if (known != null && known.metadata().uid().equals(metadata.uid())) {
      awaitedRemovals.add(metadata.uid());
      store.remove(key);
    } else if (known != null && known.version() < Versions.parse(metadata.version())) {
      store.remove(key); // An earlier bearer of the name.
    }
    var tombstone = new Tombstone(metadata.uid(), Versions.parse(metadata.version()), through);
    tombstones.merge(key, tombstone, Tombstone::later);
  }
}
