package dev.ballast.api.cache;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Every object of one kind. Results are snapshots, in no particular order.
 *
 * <p><b>You read your writes.</b> Once a create, update, patch or delete has returned, every cache
 * in the process shows it or something newer, however late the watch is.
 *
 * @param <T> the form in which objects are held
 */
public interface Cache<T> {
  /** The object with this namespace and name. */
  Optional<T> get(Key key);

  /** Every object. */
  List<T> all();

  /** The objects in a namespace. */
  List<T> in(String namespace);

  /**
   * The objects whose controller reference has {@code owner}'s UID, within its namespace if any.
   */
  List<T> ownedBy(Metadata owner);

  /** The objects in a namespace that match. A selector that requires a label's value is indexed. */
  List<T> matching(String namespace, Selector selector);

  /** The objects that {@code index} files under {@code value}. Its first use builds the index. */
  List<T> by(Index<T> index, String value);

  /**
   * Tells {@code listener} of each object now cached, as an addition, and then of every change.
   *
   * <p>A controller's listeners run one at a time, on a thread of their own, slightly behind the
   * cache. If they fall far behind, the changes to one object are folded into one.
   */
  void onChange(Consumer<Change<T>> listener);

  /** Why the cache may lack objects or be out of date; empty while it is full and watching. */
  Optional<String> trouble();
}
