package dev.ballast.replicaset;

import dev.ballast.api.object.Kind;
import java.time.Instant;

/** Translates one of the two kinds to and from the form that the algorithm works on. */
interface SetKind<T> {
  Kind<T> kind();

  PodSet read(T object);

  /** A copy with this status. Conditions that others wrote, and unknown fields, stay. */
  T withStatus(T object, SetStatus status, Instant now);
}
