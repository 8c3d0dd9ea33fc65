package dev.ballast.api;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.queue.WorkQueue;
import java.time.Duration;

/**
 * Adds loops beside a controller's own, while it is being wired. Each has a queue and workers of
 * its own, with the guarantees of {@link Reconciler}. They start when the controller's caches are
 * full and end with its term. A name labels the loop's {@code workqueue_*} metrics.
 */
public interface Loops {
  /** Reconciles each object of a kind that the controller watches, whenever it changes. */
  <T> WorkQueue of(String name, Kind<T> kind, Reconciler<T> reconciler);

  /** Reconciles the keys that are added to the result. */
  WorkQueue keyed(String name, Reconciler<Key> reconciler);

  /**
   * Runs {@code pass} at the start and then once in each period of the term's clock, on a thread
   * that busy controllers cannot hold up. Passes never overlap. One that throws is tried again
   * sooner.
   */
  void every(String name, Duration period, Runnable pass);
}
