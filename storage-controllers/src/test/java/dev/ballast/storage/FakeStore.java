package dev.ballast.storage;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Versioned objects in memory, and caches of them that are never behind. */
public final class FakeStore implements Caches {
  private final Map<ResourceType, Map<Key, Message>> objects = new ConcurrentHashMap<>();
  private final Map<ResourceType, List<Consumer<Change<Message>>>> listeners = new HashMap<>();
  private final Deque<Runnable> mail = new ArrayDeque<>();
  private long version;

  /** Stores an object whatever its version, and gives it a UID if it has none. */
  @SuppressWarnings("unchecked")
  public synchronized <M extends Message> M put(Kind<?> kind, M object) {
    FieldDescriptor field = object.getDescriptorForType().findFieldByName("metadata");
    ObjectMeta.Builder meta =
        ((ObjectMeta) object.getField(field))
            .toBuilder().setResourceVersion(String.valueOf(++version));
    if (meta.getUid().isEmpty()) {
      meta.setUid("uid-" + version);
    }
    M stored = (M) object.toBuilder().setField(field, meta.build()).build();
    tell(kind.type(), table(kind.type()).put(metadataOf(stored).key(), stored), stored);
    return stored;
  }

  public synchronized <M extends Message> void edit(Kind<M> kind, Key key, UnaryOperator<M> edit) {
    of(kind).get(key).ifPresent(object -> put(kind, edit.apply(object)));
  }

  public synchronized void remove(Kind<?> kind, Key key) {
    Optional.ofNullable(table(kind.type()).remove(key))
        .ifPresent(before -> tell(kind.type(), before, null));
  }

  static Metadata metadataOf(Message object) {
    return Metadata.of(
        (ObjectMeta) object.getField(object.getDescriptorForType().findFieldByName("metadata")));
  }

  Map<Key, Message> table(ResourceType type) {
    return objects.computeIfAbsent(type, _ -> new ConcurrentHashMap<>());
  }

  private void tell(ResourceType type, Message before, Message after) {
    listeners
        .getOrDefault(type, List.of())
        .forEach(listener -> mail.add(() -> listener.accept(new Change<>(before, after))));
  }

  /** Lets the listeners hear what has happened. */
  void deliver() {
    while (!mail.isEmpty()) {
      mail.poll().run();
    }
  }

  void dropListeners() {
    listeners.clear();
    mail.clear();
  }

  @SuppressWarnings("unchecked")
  private static <T> T inForm(Kind<T> kind, Message object) {
    return object != null && kind.form() instanceof Form.Projection<?, ?> projection
        ? (T) ((Form.Projection<Message, ?>) projection).project(metadataOf(object), object)
        : (T) object;
  }

  @Override
  public <T> Cache<T> of(Kind<T> kind) {
    Map<Key, Message> table = table(kind.type());
    return new Cache<>() {
      @Override
      public Optional<T> get(Key key) {
        return Optional.ofNullable(inForm(kind, table.get(key)));
      }

      @Override
      public List<T> all() {
        return table.values().stream().map(object -> inForm(kind, object)).toList();
      }

      @Override
      public List<T> in(String namespace) {
        return by(it -> List.of(kind.metadata(it).namespace()), namespace);
      }

      @Override
      public List<T> ownedBy(Metadata owner) {
        return by(
            it -> kind.metadata(it).controller().map(Owner::uid).stream().toList(), owner.uid());
      }

      @Override
      public List<T> matching(String namespace, Selector selector) {
        throw new UnsupportedOperationException();
      }

      @Override
      public List<T> by(Index<T> index, String value) {
        return all().stream().filter(it -> index.valuesOf(it).contains(value)).toList();
      }

      @Override
      public void onChange(Consumer<Change<T>> listener) {
        all().forEach(it -> mail.add(() -> listener.accept(new Change<>(null, it))));
        listeners
            .computeIfAbsent(kind.type(), _ -> new ArrayList<>())
            .add(change ->
                listener.accept(
                    new Change<>(inForm(kind, change.before()), inForm(kind, change.after()))));
      }

      @Override
      public Optional<String> trouble() {
        return Optional.empty();
      }
    };
  }

  @Override
  public void release(Kind<?> kind) {}
}
