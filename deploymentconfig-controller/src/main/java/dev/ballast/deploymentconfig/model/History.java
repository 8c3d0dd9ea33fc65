package dev.ballast.deploymentconfig.model;

import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1.ReplicationController;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** A DeploymentConfig's revisions, oldest first. */
public record History(List<Revision> all) {
  public static History of(
      Collection<ReplicationController> models, Function<Metadata, List<Pod>> pods, Instant now) {
    return new History(
        models.stream()
            .flatMap(it -> Revision.of(it, pods.apply(Metadata.of(it.getMetadata())), now).stream())
            .sorted(Comparator.comparingLong(Revision::version).thenComparing(Revision::name))
            .toList());
  }

  /** Reads the revisions from the server, without their pods. */
  public static History read(Reader reader, Config config) {
    Metadata owner = config.metadata();
    return of(
        reader
            .list(Kinds.REPLICATION_CONTROLLER.labelled(config.revisions()), owner.namespace())
            .stream()
            .filter(it ->
                Metadata.of(it.getMetadata()).controller().stream()
                    .allMatch(controller -> controller.uid().equals(owner.uid())))
            .toList(),
        _ -> List.of(),
        Instant.EPOCH);
  }

  public Optional<Revision> version(long version) {
    return newest(it -> it.version() == version);
  }

  /** The newest revision that completed: the one that serves, and that a failure returns to. */
  public Optional<Revision> active() {
    return newest(it -> it.phase() == Revision.Phase.COMPLETE);
  }

  public Optional<Revision> underWay() {
    return newest(it -> !it.ended());
  }

  public Optional<Revision> newest(Predicate<Revision> test) {
    return all.reversed().stream().filter(test).findFirst();
  }

  public History without(Revision revision) {
    return new History(all.stream().filter(it -> !it.name().equals(revision.name())).toList());
  }

  public int sum(ToIntFunction<Revision> count) {
    return Math.clamp(all.stream().mapToLong(count::applyAsInt).sum(), 0, Integer.MAX_VALUE);
  }

  /** The size last acted on. A rollout that shrinks the active revision does not lower it. */
  public int actedOn() {
    Optional<Revision> atRest =
        active().filter(it -> underWay().isEmpty() && it.progressed().isEmpty());
    return atRest
        .map(Revision::replicas)
        .or(() -> newest(it -> it.desired().isPresent()).map(it -> it.desired().orElseThrow()))
        .orElse(sum(Revision::replicas));
  }
}
