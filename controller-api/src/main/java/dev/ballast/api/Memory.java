package dev.ballast.api;

import dev.ballast.api.object.Metadata;

/**
 * What a controller remembers about each object of a kind. It goes by UID, so a new object with an
 * old name starts afresh, and it is dropped when the object goes or the term ends.
 *
 * @param <V> what is remembered, usually a small mutable class
 */
@FunctionalInterface
public interface Memory<V> {
  /** What is remembered about {@code object}; the initial value when first asked. */
  V of(Metadata object);
}
