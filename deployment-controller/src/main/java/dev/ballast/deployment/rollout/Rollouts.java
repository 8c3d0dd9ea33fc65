package dev.ballast.deployment.rollout;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.POD;
import static dev.ballast.api.object.Kinds.REPLICA_SET;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.Claims;
import dev.ballast.api.workload.PodCounts;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;

/** Gathers a Deployment's {@link Rollout} from the caches, claiming its ReplicaSets on the way. */
public final class Rollouts {
  public static final Kind<Metadata> SET_METADATA = Kind.metadataOnly(REPLICA_SET.type());

  private final Cache<ReplicaSet> sets;
  private final Cache<Metadata> setMetadata;
  private final Cache<Pod> pods;
  private final Claims<ReplicaSet> claims;

  @Inject
  Rollouts(Caches caches, Reader reader, Writer writer) {
    this.sets = caches.of(REPLICA_SET);
    this.setMetadata = caches.of(SET_METADATA);
    this.pods = caches.of(POD);
    this.claims = new Claims<>(DEPLOYMENT.type(), REPLICA_SET, reader, writer);
  }

  public Rollout of(Deployment deployment, Selector selector, RolloutMemory memory, Instant now) {
    List<ReplicaSet> claimed = claim(Metadata.of(deployment.getMetadata()), selector);
    int current = Templates.currentAmong(claimed, deployment);
    List<Revision> revisions = new ArrayList<>(claimed.size());
    for (ReplicaSet set : claimed) {
      int minReadySeconds =
          revisions.size() == current
              ? deployment.getSpec().getMinReadySeconds()
              : set.getSpec().getMinReadySeconds();
      List<Pod> own = pods.ownedBy(Metadata.of(set.getMetadata()));
      PodCounts counts = PodCounts.of(own, minReadySeconds, now);
      int size = set.getSpec().getReplicas();
      Causes causes =
          counts.available() < size ? Causes.of(own, size, minReadySeconds, now) : Causes.NONE;
      revisions.add(new Revision(set, counts, causes, memory.owedBy(set)));
    }
    return new Rollout(deployment, deployment.getSpec().getReplicas(), revisions, current);
  }

  /** Whether pods that the cache shows as available may not be. */
  public boolean arePodsInDoubt() {
    return pods.trouble().isPresent();
  }

  private List<ReplicaSet> claim(Metadata owner, Selector selector) {
    List<ReplicaSet> orphans =
        setMetadata.matching(owner.namespace(), selector).stream()
            .filter(set -> set.controller().isEmpty())
            .flatMap(set -> sets.get(set.key()).stream())
            .toList();
    return claims.claim(owner, selector, sets.ownedBy(owner), orphans).stream()
        .sorted(Rollout.OLDEST_FIRST)
        .toList();
  }
}
