package dev.ballast.housekeeping.garbage;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A cache whose watch delivers an event only when the test says so. */
final class LateCache implements Cache<Metadata> {
  private final Map<Key, Metadata> shown = new LinkedHashMap<>();
  private final Deque<Change<Metadata>> onTheWay = new ArrayDeque<>();
  private final List<Consumer<Change<Metadata>>> listeners = new ArrayList<>();

  Optional<String> trouble = Optional.empty();

  void report(Change<Metadata> change) {
    onTheWay.add(change);
  }

  boolean isBehind() {
    return !onTheWay.isEmpty();
  }

  void deliverOne() {
    Change<Metadata> change = onTheWay.poll();
    if (change != null) {
      shown.compute(change.latest().key(), (_, _) -> change.after());
      listeners.forEach(listener -> listener.accept(change));
    }
  }

  @Override
  public Optional<Metadata> get(Key key) {
    return Optional.ofNullable(shown.get(key));
  }

  @Override
  public List<Metadata> all() {
    return List.copyOf(shown.values());
  }

  @Override
  public List<Metadata> by(Index<Metadata> index, String value) {
    return all().stream().filter(it -> index.valuesOf(it).contains(value)).toList();
  }

  @Override
  public void onChange(Consumer<Change<Metadata>> listener) {
    all().forEach(object -> listener.accept(new Change<>(null, object)));
    listeners.add(listener);
  }

  @Override
  public Optional<String> trouble() {
    return trouble;
  }

  @Override
  public List<Metadata> in(String namespace) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Metadata> ownedBy(Metadata owner) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Metadata> matching(String namespace, Selector selector) {
    throw new UnsupportedOperationException();
  }
}
