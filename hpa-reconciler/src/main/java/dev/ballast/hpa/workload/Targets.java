package dev.ballast.hpa.workload;

import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Scale;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.util.Optional;
import javax.inject.Inject;

/** Reads and writes the size of autoscalers' targets. A kind that is cached costs no read. */
public final class Targets {
  // Argo CD users' ignore rules carry this name.
  private static final String FIELD_MANAGER = "kube-controller-manager";
  private static final int ATTEMPTS = 5;

  private final Caches caches;
  private final Resources resources;
  private final Reader reader;
  private final Writer writer;

  @Inject
  Targets(Caches caches, Resources resources, Reader reader, Writer writer) {
    this.caches = caches;
    this.resources = resources;
    this.reader = reader;
    this.writer = writer.as(FIELD_MANAGER);
  }

  /** The target, or an {@link ApiException}. */
  public Target find(HorizontalPodAutoscaler autoscaler) {
    TargetRef ref = TargetRef.of(autoscaler);
    return cached(ref)
        .orElseGet(() -> {
          String apiVersion = autoscaler.getSpec().getScaleTargetRef().getApiVersion();
          return fresh(resources.of(apiVersion, ref.kind()), ref.key());
        });
  }

  public Target fresh(ResourceType type, Key key) {
    if (!type.namespaced()) {
      throw new ApiException(404, "NotFound", type + " are not in the autoscaler's namespace");
    }
    return Target.of(type, reader.scale(type, key));
  }

  /** The target as a sound cache has it, if one does. */
  public Optional<Target> cached(TargetRef ref) {
    return cached(ref, Kinds.DEPLOYMENT)
        .map(Target::of)
        .or(() -> cached(ref, Kinds.REPLICA_SET).map(Target::of))
        .or(() -> cached(ref, Kinds.REPLICATION_CONTROLLER).map(Target::of));
  }

  private <T> Optional<T> cached(TargetRef ref, Kind<T> kind) {
    return ref.is(kind.type()) && caches.of(kind).trouble().isEmpty()
        ? caches.of(kind).get(ref.key())
        : Optional.empty();
  }

  /**
   * Scales the target, whatever else has changed in it.
   *
   * @return empty if somebody else changed its size, or replaced it
   */
  public Optional<Target> resize(Target target, int replicas) {
    Scale seen = target.scale();
    for (int attempt = 1; ; attempt++) {
      try {
        return Optional.of(
            new Target(target.type(), writer.scale(target.type(), seen, replicas), false));
      } catch (ApiException e) {
        if (!e.isConflict() || attempt == ATTEMPTS) {
          throw e;
        }
      }
      seen = reader.scale(target.type(), seen.metadata().key());
      if (seen.replicas() != target.replicas()
          || !seen.metadata().uid().equals(target.scale().metadata().uid())) {
        return Optional.empty();
      }
    }
  }
}
