package dev.ballast.disruption;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import javax.inject.Inject;

/** The scale of Deployments, ReplicaSets, ReplicationControllers and StatefulSets. */
final class CachedScales {
  private final List<Source<?>> sources;

  private record Source<T>(Kind<T> kind, Cache<T> cache, ToIntFunction<T> replicas) {
    Optional<Size> get(String namespace, Owner owner) {
      return cache
          .get(new Key(namespace, owner.name()))
          .map(this::size)
          .filter(it -> it.uid().equals(owner.uid()));
    }

    void wakeOnResize(Dependents dependents) {
      cache.onChange(change -> {
        if (resized(change)) {
          dependents.wake(size(change.latest()).uid());
        }
      });
    }

    private boolean resized(Change<T> change) {
      T before = change.before();
      T after = change.after();
      return before == null || after == null || !size(before).equals(size(after));
    }

    private Size size(T object) {
      Metadata metadata = kind.metadata(object);
      Optional<Owner> deployment =
          metadata
              .controller()
              .filter(it -> kind.equals(Kinds.REPLICA_SET) && names(it, Kinds.DEPLOYMENT));
      return new Size(
          metadata.uid(), deployment.isPresent() ? 0 : replicas.applyAsInt(object), deployment);
    }
  }

  /** A Deployment's ReplicaSet has no size of its own. */
  private record Size(String uid, int replicas, Optional<Owner> deployment) {}

  @Inject
  CachedScales(Caches caches, Dependents dependents) {
    sources =
        List.of(
            source(caches, Kinds.REPLICA_SET, it -> it.getSpec().getReplicas()),
            source(caches, Kinds.DEPLOYMENT, it -> it.getSpec().getReplicas()),
            source(caches, Kinds.STATEFUL_SET, it -> it.getSpec().getReplicas()),
            source(caches, Kinds.REPLICATION_CONTROLLER, it -> it.getSpec().getReplicas()));
    sources.forEach(source -> source.wakeOnResize(dependents));
  }

  /**
   * The owner's scale; empty for any other kind.
   *
   * @param aboutToRead is told the UID of the owner's own owner, if that has to be read too
   */
  Optional<Backing> of(String namespace, Owner owner, Consumer<String> aboutToRead) {
    for (Source<?> source : sources) {
      if (!names(owner, source.kind())) {
        continue;
      }
      Size size = source.get(namespace, owner).orElse(null);
      if (size == null) {
        return Optional.of(Backing.Unknown.missing(owner.kind(), owner.name()));
      }
      if (size.deployment().isPresent()) {
        aboutToRead.accept(size.deployment().get().uid());
        return of(namespace, size.deployment().get(), aboutToRead);
      }
      return Optional.of(new Backing.Scaled(size.uid(), size.replicas()));
    }
    return Optional.empty();
  }

  boolean mayBeStale() {
    return sources.stream().anyMatch(source -> source.cache().trouble().isPresent());
  }

  // References that were made before 1.16 still name the group that these two kinds had then.
  private static boolean names(Owner owner, Kind<?> kind) {
    return owner.is(kind.type())
        || ((kind.equals(Kinds.REPLICA_SET) || kind.equals(Kinds.DEPLOYMENT))
            && owner.apiVersion().startsWith("extensions/")
            && owner.kind().equals(kind.type().kind()));
  }

  private static <T> Source<T> source(Caches caches, Kind<T> kind, ToIntFunction<T> replicas) {
    return new Source<>(kind, caches.of(kind), replicas);
  }
}
