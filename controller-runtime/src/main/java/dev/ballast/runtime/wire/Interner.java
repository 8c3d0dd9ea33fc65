package dev.ballast.runtime.wire;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Lets equal values share one instance. A set's pods arrive together and repeat its labels, owner
 * and requests, so a small table of recent values saves nearly as much as a full interner, at no
 * upkeep.
 */
final class Interner<T> {
  private static final int SLOTS = 8192;

  private final AtomicReferenceArray<T> values = new AtomicReferenceArray<>(SLOTS);

  T share(T value) {
    int hash = value.hashCode();
    int slot = (hash ^ (hash >>> 13)) & (SLOTS - 1);
    T known = values.get(slot);
    if (value.equals(known)) {
      return known;
    }
    values.set(slot, value);
    return value;
  }
}
