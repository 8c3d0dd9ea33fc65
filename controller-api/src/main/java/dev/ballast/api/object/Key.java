package dev.ballast.api.object;

import org.jspecify.annotations.Nullable;

/**
 * Names an object within its kind.
 *
 * @param namespace empty for an object of the whole cluster
 * @param name the name
 */
public record Key(String namespace, String name) {
  /** Names an object that has no namespace. */
  public static Key of(String name) {
    return new Key("", name);
  }

  // Every cache and queue hashes keys, and a record's own methods go through method handles.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && name.equals(key.name) && namespace.equals(key.namespace);
  }

  @Override
  public int hashCode() {
    return 31 * namespace.hashCode() + name.hashCode();
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
