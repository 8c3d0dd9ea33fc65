package dev.ballast.deploymentconfig;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.workload.Claims;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.rollout.Situation;
import io.kubernetes.client.proto.V1.ReplicationController;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/** Gathers a DeploymentConfig's situation from the caches, and says which one a change concerns. */
final class Observer {

  private final Cache<ReplicationController> revisions;
  private final Cache<Pod> pods;
  private final Claims<ReplicationController> claims;
  private final InstantSource clock;
  private final Instant leadingSince;

  @Inject
  Observer(Caches caches, Reader reader, Writer writer, InstantSource clock) {
    this.revisions = caches.of(Kinds.REPLICATION_CONTROLLER);
    this.pods = caches.of(Kinds.POD);
    this.claims = new Claims<>(Config.TYPE, Kinds.REPLICATION_CONTROLLER, reader, writer);
    this.clock = clock;
    this.leadingSince = clock.instant();
  }

  /** By label, so that orphans and a namesake's leftovers wake it too. */
  static List<Key> configsOfRevision(Change<ReplicationController> change) {
    return change.states().stream().flatMap(it -> configOf(it).stream()).distinct().toList();
  }

  static List<Key> configsOfPod(Change<Pod> change, Caches caches) {
    Cache<ReplicationController> revisions = caches.of(Kinds.REPLICATION_CONTROLLER);
    return change.states().stream()
        .flatMap(it -> configOf(it.metadata(), revisions).stream())
        .distinct()
        .toList();
  }

  /** Adopts and releases revisions on the way. */
  History history(Config config) {
    Metadata owner = config.metadata();
    Selector selector = config.revisions();
    List<ReplicationController> claimed =
        claims.claim(
            owner,
            selector,
            revisions.ownedBy(owner),
            revisions.matching(owner.namespace(), selector));
    return History.of(claimed, pods::ownedBy, clock.instant());
  }

  Situation situation(Config config, int size, Situation.Hooks hooks) {
    return new Situation(config, history(config), size, hooks, clock.instant(), leadingSince);
  }

  private static Optional<Key> configOf(Metadata pod, Cache<ReplicationController> revisions) {
    return Optional.ofNullable(pod.labels().get(Names.HOOK_FOR))
        .or(() ->
            pod.controller()
                .filter(it -> it.is(Kinds.REPLICATION_CONTROLLER.type()))
                .map(Owner::name))
        .flatMap(name -> revisions.get(new Key(pod.namespace(), name)))
        .flatMap(Observer::configOf);
  }

  private static Optional<Key> configOf(ReplicationController revision) {
    return Optional.ofNullable(revision.getMetadata().getLabelsMap().get(Names.CONFIG))
        .map(name -> new Key(revision.getMetadata().getNamespace(), name));
  }
}
