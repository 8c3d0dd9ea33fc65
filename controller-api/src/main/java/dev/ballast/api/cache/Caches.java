package dev.ballast.api.cache;

import dev.ballast.api.object.Kind;

/**
 * The process's caches. All forms of a resource that have the same selector share one list, one
 * watch and one decode. Only a JSON form beside a protobuf one needs a second watch.
 */
public interface Caches {
  /**
   * The cache of {@code kind}. A kind that the controller did not declare is opened now and fills
   * in the background: see {@link Cache#trouble}. Declare the permission to {@code watch} it.
   */
  <T> Cache<T> of(Kind<T> kind);

  /** Gives up an undeclared kind, with its listeners. Its watch ends with its last user. */
  void release(Kind<?> kind);
}
