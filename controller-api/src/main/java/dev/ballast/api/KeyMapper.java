package dev.ballast.api;

import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Key;
import java.util.Collection;

/**
 * Names the keys that a change to a watched object concerns, such as the Services that select a
 * pod. It runs as a {@linkplain dev.ballast.api.cache.Cache#onChange listener} does, so at the
 * start it hears of every object, perhaps before the other caches are full.
 *
 * @param <W> the form in which the watched objects are held
 */
@FunctionalInterface
public interface KeyMapper<W> {
  /** The keys to reconcile; empty if the change does not matter. */
  Collection<Key> keys(Change<W> change, Caches caches);
}
