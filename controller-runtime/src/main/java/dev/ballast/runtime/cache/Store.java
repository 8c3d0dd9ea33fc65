package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Entries by key and by index. Each method is atomic, and subscribers hear of changes in order.
 *
 * <p>An entry holds its object in each of the store's forms. A form that is added to a full store
 * is {@linkplain #isFilling filling} until every entry has it.
 */
final class Store {
  /** Runs while the store is locked, so it only takes note. */
  interface Subscriber {
    void changed(@Nullable Entry before, @Nullable Entry after);
  }

  /** An index, built on first use. Equal instances are one index. */
  interface IndexFunction extends Function<Entry, Collection<String>> {}

  private final Map<Key, Entry> entries = new HashMap<>();
  private final Indexes indexes = new Indexes(entries);
  private final List<Subscriber> subscribers = new ArrayList<>();
  private final Set<Form<?>> filling = ConcurrentHashMap.newKeySet();
  private final Runnable onFilled;
  private volatile List<Form<?>> forms = List.of();
  private int incomplete;

  /** {@code onFilled} runs, with the store locked, when no form is filling any more. */
  Store(Runnable onFilled) {
    this.onFilled = onFilled;
  }

  List<Form<?>> forms() {
    return forms;
  }

  /** Holds each object in these forms from now on, and lets go of its others. */
  synchronized void hold(List<Form<?>> next) {
    forms = List.copyOf(next);
    filling.retainAll(forms);
    incomplete = 0;
    entries.replaceAll((_, entry) -> entry.in(forms));
    entries.values().forEach(entry -> tally(entry, 1));
    noteFilled();
  }

  boolean isFilling() {
    return !filling.isEmpty();
  }

  boolean isFilling(Form<?> form) {
    return isFilling() && filling.contains(form);
  }

  synchronized @Nullable Entry get(Key key) {
    return entries.get(key);
  }

  synchronized List<Entry> all() {
    return new ArrayList<>(entries.values());
  }

  synchronized List<Entry> filed(IndexFunction index, String value) {
    Collection<Key> keys = indexes.keys(index, value);
    List<Entry> found = new ArrayList<>(keys.size());
    keys.forEach(key -> found.add(entries.get(key)));
    return found;
  }

  synchronized int count(IndexFunction index, String value) {
    return indexes.keys(index, value).size();
  }

  private void tally(@Nullable Entry entry, int change) {
    if (entry != null && entry.lacksAny(forms)) {
      incomplete += change;
      forms.stream().filter(form -> entry.held(form) == null).forEach(filling::add);
    }
  }

  synchronized void dropIndex(IndexFunction index) {
    indexes.drop(index);
  }

  /** Drops the indexes of labels that nobody has asked about for a while. */
  synchronized void sweep() {
    indexes.sweep();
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
    Entry after = entry.in(forms);
    changed(key, entries.put(key, after), after);
  }

  /** Puts an entry that has more forms in place of one with the same metadata, if that is here. */
  synchronized void complete(Entry entry) {
    Entry known = entries.get(entry.metadata().key());
    if (known != null && known.metadata().equals(entry.metadata())) {
      put(entry);
    }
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

  private void changed(Key key, @Nullable Entry before, @Nullable Entry after) {
    tally(before, -1);
    tally(after, 1);
    indexes.changed(key, before, after);
    subscribers.forEach(subscriber -> subscriber.changed(before, after));
    noteFilled();
  }

  private void noteFilled() {
    if (incomplete == 0 && isFilling()) {
      filling.clear();
      onFilled.run();
    }
  }
}
