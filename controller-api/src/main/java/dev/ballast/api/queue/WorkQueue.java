package dev.ballast.api.queue;

import dev.ballast.api.object.Key;
import java.time.Duration;

/**
 * The keys that a controller has yet to reconcile. A key is queued at most once, and namespaces
 * take turns. Any thread may call it, so a trigger can come from outside the cluster.
 */
public interface WorkQueue {
  /** Reconciles {@code key} soon, or within a second if it is backing off. */
  void add(Key key);

  /**
   * Reconciles {@code key} after {@code delay}, unless a reconcile starts sooner and so stands in
   * for it.
   */
  void addAfter(Key key, Duration delay);

  /** Reports progress: if the reconcile now under way fails, its back-off starts afresh. */
  void progressed(Key key);

  /**
   * Like {@link #add}, but lets the changes of the next {@code wait} join this one. Use it in
   * triggers: unlike {@link #addAfter}, it does not end a back-off.
   */
  default void fold(Key key, Duration wait) {
    add(key);
  }
}
