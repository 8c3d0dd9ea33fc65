package dev.ballast.deploymentconfig.rollout;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.deploymentconfig.model.Cause;
import dev.ballast.deploymentconfig.model.Condition;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Obstacle;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.model.Spec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a DeploymentConfig's status from its revisions and their pods. */
public final class Status {
  private static final String UPDATED = "ReplicationControllerUpdated";

  private Status() {}

  /**
   * The DeploymentConfig at a new version. The last rollout's outcome goes in the same write, or
   * {@code oc rollout status} would report it as this one's.
   */
  public static Json starting(Config config, long version, Optional<Cause> cause, Instant now) {
    Json status =
        config
            .status()
            .with("latestVersion", version)
            .with("details", cause.map(Cause::details).orElse(config.status().at("details")));
    return config
        .json()
        .with("status", awaited(config.name() + "-" + version).storeIn(status, now, false));
  }

  /**
   * The DeploymentConfig with its status as things are.
   *
   * @param settled whether every step that its spec calls for has been taken
   */
  public static Json of(Situation situation, boolean settled) {
    Config config = situation.config();
    History history = situation.history();
    int available = history.sum(it -> it.counts().available());
    Json status =
        config
            .status()
            .with("latestVersion", config.latestVersion())
            .with("observedGeneration", observedGeneration(situation, settled))
            .with("replicas", history.sum(it -> it.counts().active()))
            .with("updatedReplicas", situation.latest().map(it -> it.counts().active()).orElse(0))
            .with("readyReplicas", history.sum(it -> it.counts().ready()))
            .with("availableReplicas", available)
            .with("unavailableReplicas", Math.max(0, history.sum(Revision::replicas) - available));
    status = availability(situation, available).storeIn(status, situation.now(), false);
    Optional<Condition> progress = progress(situation);
    if (progress.isPresent()) {
      boolean renew = progress.get().reason().equals(UPDATED) && advanced(config.status(), status);
      status = progress.get().storeIn(status, situation.now(), renew);
    } else {
      status = Condition.remove(status, Condition.PROGRESSING);
    }
    if (config.spec().isPresent()) {
      Spec spec = config.spec().get();
      status = status.with("selector", Selector.of(config.labelling(spec.selector())).toString());
      status = withNeeds(status, Obstacle.needingOpenShift(spec), situation.now());
    }
    return config.json().with("status", status);
  }

  /** Only counts in passing may wait. */
  public static Pace pace(Situation situation, Json next) {
    Json before = situation.config().status();
    Json after = next.at("status");
    int wanted = situation.history().sum(Revision::replicas);
    int available = count(after, "availableReplicas");
    boolean arrived = available == wanted && count(after, "replicas") == wanted;
    boolean fell = available < Math.min(wanted, count(before, "availableReplicas"));
    boolean atRest = situation.history().underWay().isEmpty();
    return (atRest && (arrived || fell)) || !headlines(before).equals(headlines(after))
        ? Pace.NOW
        : Pace.SOON;
  }

  private static List<Json> headlines(Json status) {
    return Stream.concat(
            Stream.of(status.at("observedGeneration"), status.at("selector")),
            status.at("conditions").list().stream().map(it -> it.with("lastUpdateTime", null)))
        .toList();
  }

  /** A rollout sees the generation that it was made from; later ones wait for its end. */
  private static long observedGeneration(Situation situation, boolean settled) {
    Metadata metadata = situation.config().metadata();
    if (situation.size() != situation.config().replicas()) {
      // The replicas guard holds it, and must find it unobserved after a restart too.
      return situation.config().observedGeneration();
    }
    Optional<Revision> rollout = situation.history().underWay();
    if (settled && (rollout.isEmpty() || situation.config().obstacle().isPresent())) {
      return metadata.generation();
    }
    return Math.max(
        situation.config().observedGeneration(),
        rollout
            .flatMap(Revision::config)
            .map(Config::metadata)
            .filter(it -> it.uid().equals(metadata.uid()))
            .map(Metadata::generation)
            .orElse(0L));
  }

  private static Condition availability(Situation situation, int available) {
    int size = situation.size();
    int spare =
        situation.config().spec().map(it -> it.strategy().bounds(size).unavailable()).orElse(0);
    return available > 0 && available >= size - spare
        ? new Condition(
            Condition.AVAILABLE, "True", "", "Deployment config has minimum availability.", "")
        : new Condition(
            Condition.AVAILABLE,
            "False",
            "",
            "Deployment config does not have minimum availability.",
            "");
  }

  private static Optional<Condition> progress(Situation situation) {
    Config config = situation.config();
    return config
        .obstacle()
        .or(() -> situation.latest().flatMap(Obstacle::unreadable))
        .map(it -> Condition.of(Condition.PROGRESSING, "False", it))
        .or(() -> situation.latest().map(Status::progress))
        .or(() ->
            Optional.of(awaited(config.latestName())).filter(_ -> config.latestVersion() > 0));
  }

  private static Condition progress(Revision latest) {
    String name = latest.name();
    String why = latest.annotation(Names.FAILURE);
    String suffix = why.isEmpty() ? "" : ": " + why;
    return switch (latest.phase()) {
      case PENDING -> awaited(name);
      case NEW, RUNNING ->
          latest.replicas() > 0
              ? Condition.progressing("True", UPDATED, name, "is progressing")
              : Condition.progressing(
                  "True", "NewReplicationControllerCreated", name, "was created");
      case COMPLETE ->
          Condition.progressing(
              "True", "NewReplicationControllerAvailable", name, "successfully rolled out");
      case FAILED ->
          latest.cancelled()
              ? Condition.progressing("False", "RolloutCancelled", name, "was cancelled" + suffix)
              : Condition.progressing(
                  "False", "ProgressDeadlineExceeded", name, "has failed progressing" + suffix);
    };
  }

  private static Condition awaited(String revision) {
    return Condition.progressing("Unknown", "", revision, "is waiting to start");
  }

  private static Json withNeeds(Json status, List<Obstacle> needs, Instant now) {
    if (needs.isEmpty()) {
      return Condition.remove(status, Condition.NEEDS_OPENSHIFT);
    }
    String all = needs.stream().map(Obstacle::message).collect(Collectors.joining("; ", "", "."));
    var summary = new Obstacle(needs.getFirst().reason(), all);
    return Condition.of(Condition.NEEDS_OPENSHIFT, "True", summary).storeIn(status, now, false);
  }

  private static boolean advanced(Json before, Json after) {
    int risen = count(after, "updatedReplicas") - count(before, "updatedReplicas");
    return risen > 0 || count(after, "replicas") - count(before, "replicas") < risen;
  }

  private static int count(Json status, String field) {
    return status.at(field).integer(0);
  }
}
