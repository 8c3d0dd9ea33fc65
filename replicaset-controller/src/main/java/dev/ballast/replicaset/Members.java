package dev.ballast.replicaset;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.workload.Claims;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;

/** Which pods belong to which set. */
final class Members<T> {
  private final SetKind<T> kind;
  private final Cache<T> sets;
  private final Cache<Pod> pods;
  private final Claims<Pod> claims;

  @Inject
  Members(SetKind<T> kind, Caches caches, Cache<Pod> pods, Reader reader, Writer writer) {
    this.kind = kind;
    this.sets = caches.of(kind.kind());
    this.pods = pods;
    this.claims = new Claims<>(kind.kind().type(), Kinds.POD, reader, writer);
  }

  /** Adopts and releases as need be, and returns the set's pods, finished ones included. */
  List<Pod> claim(PodSet set) {
    Metadata owner = set.metadata();

    List<Pod> orphans =
        pods.matching(owner.namespace(), set.selector()).stream().filter(Pod::isActive).toList();
    return claims.claim(owner, set.selector(), pods.ownedBy(owner), orphans);
  }

  /** The set's pods, as the cache has them now. */
  List<Pod> of(PodSet set) {
    return pods.ownedBy(set.metadata()).stream()
        .filter(pod -> set.selector().matches(pod.metadata().labels()))
        .toList();
  }

  /** The pods of all sets with this one's owner; none if it has no owner. */
  List<Pod> related(PodSet set) {
    return set.metadata().controller().stream()
        .flatMap(owner -> sets.ownedBy(identity(set.metadata().namespace(), owner)).stream())
        .flatMap(sibling -> pods.ownedBy(kind.kind().metadata(sibling)).stream())
        .toList();
  }

  /** How many pods the set lacks of {@code size}; none once its spec has changed or it is gone. */
  int missing(PodSet set, int size) {
    Metadata asked = set.metadata();
    boolean unchanged =
        sets.get(asked.key())
            .map(kind.kind()::metadata)
            .filter(it -> it.uid().equals(asked.uid()) && it.generation() == asked.generation())
            .filter(it -> !it.isDeleting())
            .isPresent();
    return unchanged ? size - (int) of(set).stream().filter(Pod::isActive).count() : 0;
  }

  private static Metadata identity(String namespace, Owner owner) {
    var key = new Key(namespace, owner.name());
    return new Metadata(
        key, owner.uid(), "", 0, Map.of(), List.of(), List.of(), Instant.EPOCH, null);
  }
}
