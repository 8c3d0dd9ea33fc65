package dev.ballast.runtime.cache;

import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells when it is worth asking again for a kind that the server lacked. Kinds come with CRDs and
 * APIServices, which the garbage collector watches anyway.
 */
final class NewKinds {
  /** A kind is served a moment after its definition last changed. */
  private static final Duration SETTLING = Duration.ofSeconds(10);

  private static final Set<String> SOURCES =
      Set.of(
          "customresourcedefinitions.apiextensions.k8s.io", "apiservices.apiregistration.k8s.io");

  private volatile long lastChange;

  NewKinds(long now) {
    lastChange = now;
  }

  static boolean comeFrom(ResourceType type) {
    return SOURCES.contains(type.toString());
  }

  /** One of their sources has changed. */
  void heard(long now) {
    lastChange = now;
  }

  /** {@code watched}: the resources of which a healthy watch shows every object. */
  boolean arePossible(Stream<ResourceType> watched, long now) {
    return now - lastChange < SETTLING.toNanos()
        || !watched.map(ResourceType::toString).toList().containsAll(SOURCES);
  }
}
