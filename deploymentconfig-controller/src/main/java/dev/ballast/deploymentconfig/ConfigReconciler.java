package dev.ballast.deploymentconfig;

import dev.ballast.api.Events;
import dev.ballast.api.Peers;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.api.workload.ReplicasSource;
import dev.ballast.deploymentconfig.model.Condition;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Obstacle;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.rollout.Deployer;
import dev.ballast.deploymentconfig.rollout.HookPods;
import dev.ballast.deploymentconfig.rollout.HookState;
import dev.ballast.deploymentconfig.rollout.Plan;
import dev.ballast.deploymentconfig.rollout.Situation;
import dev.ballast.deploymentconfig.rollout.Status;
import dev.ballast.deploymentconfig.rollout.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import javax.inject.Inject;

/** Takes a DeploymentConfig's steps until it has to wait, and then reports where it stands. */
final class ConfigReconciler implements Reconciler<Json> {
  private static final int MOST_STEPS = 16;
  private static final Duration BREATHER = Duration.ofSeconds(1);
  private static final Duration ASK_AGAIN = Duration.ofSeconds(5);
  private static final int BAD_REQUEST = 400;
  private static final int INVALID = 422;

  private final Observer observer;
  private final HookPods hooks;
  private final Deployer deployer;
  private final Writer writer;
  private final Events events;
  private final Peers peers;

  @Inject
  ConfigReconciler(
      Observer observer,
      HookPods hooks,
      Deployer deployer,
      Writer writer,
      Events events,
      Peers peers) {
    this.observer = observer;
    this.hooks = hooks;
    this.deployer = deployer;
    this.writer = writer;
    this.events = events;
    this.peers = peers;
  }

  @Override
  public Result reconcile(Json object) {
    Config config = Config.of(object);
    if (config.metadata().isDeleting()) {
      return Result.done();
    }
    Optional<ReplicasGuard.Hold> hold = hold(config);
    int size = hold.map(ReplicasGuard.Hold::replicas).orElse(config.replicas());
    return advance(observer.situation(config, size, hooks))
        .or(hold.map(it -> Result.againAt(it.askAgainAt())).orElse(Result.done()));
  }

  private Optional<ReplicasGuard.Hold> hold(Config config) {
    return peers
        .service(ReplicasGuard.class)
        .flatMap(guard ->
            guard.review(
                new ReplicasGuard.Workload(
                    Config.TYPE,
                    config.metadata(),
                    config.replicas(),
                    config.isObserved() ? config.replicas() : observer.history(config).actedOn(),
                    ReplicasAuthor.of(config.json())),
                ReplicasSource.of(config.json())));
  }

  private Result advance(Situation start) {
    Situation situation = start;
    Step last = null;
    for (int taken = 0; taken < MOST_STEPS; taken++) {
      Step step = Plan.next(situation);
      if (step instanceof Step.Wait(Result until)) {
        report(situation, true);
        return until.or(nextAvailability(situation.history()));
      }
      if (step.equals(last)) {
        break;
      }
      last = step;
      try {
        Config config = deployer.take(step, situation);
        situation = observer.situation(config, situation.size(), situation.hooks());
      } catch (ApiException e) {
        return refused(step, situation, e);
      }
    }
    report(situation, false);
    return Result.againAt(situation.now().plus(BREATHER));
  }

  /** One refused write stops neither the status, nor the scaling of what already runs. */
  private Result refused(Step step, Situation situation, ApiException refusal) {
    Config config = situation.config();
    if (refusal.isConflict()) {
      throw refusal;
    }
    if (step instanceof Step.Launch launch && isHopeless(launch, situation, refusal)) {
      var failure = new HookState.Failed("its pod cannot be created: " + refusal.getMessage());
      Situation.Hooks failed =
          (revision, hook) -> hook.equals(launch.hook()) ? failure : hooks.state(revision, hook);
      return advance(observer.situation(config, situation.size(), failed));
    }
    if ((step instanceof Step.Create || step instanceof Step.Supersede)
        && situation.latest().isEmpty()
        && config.obstacle().isEmpty()) {
      Config blocked =
          config.blockedBy(Obstacle.refused(config.latestName(), refusal.getMessage()));
      Result rest = advance(observer.situation(blocked, situation.size(), hooks));
      if (rest instanceof Result.Again) {
        // Backing off would lose the deadline of the rollout that goes on.
        return rest.or(Result.againAt(situation.now().plus(ASK_AGAIN)));
      }
    } else {
      events.warning(Config.KIND, config.json(), "RolloutHeld", refusal.getMessage());
      report(situation, false);
    }
    throw refusal;
  }

  /** A quota may be raised and a service account made, so those get {@code timeoutSeconds}. */
  private static boolean isHopeless(Step.Launch launch, Situation situation, ApiException refusal) {
    Revision revision = launch.revision();
    Instant due =
        revision
            .progressed()
            .orElse(Instant.EPOCH)
            .plus(revision.spec().orElseThrow().strategy().timeout());
    return refusal.code() == INVALID
        || refusal.code() == BAD_REQUEST
        || (!refusal.isTransient() && situation.now().isAfter(due));
  }

  private void report(Situation situation, boolean settled) {
    Config config = situation.config();
    Json next = Status.of(situation, settled);
    var _ = writer.updateStatus(Config.KIND, config.json(), next, Status.pace(situation, next));
    warnOfChange(config, next, Condition.NEEDS_OPENSHIFT);
    if (config.obstacle().isPresent()) {
      warnOfChange(config, next, Condition.PROGRESSING);
    }
  }

  private void warnOfChange(Config config, Json next, String type) {
    Json condition = Condition.find(next.at("status"), type);
    if (condition.exists() && !condition.equals(Condition.find(config.status(), type))) {
      events.warning(
          Config.KIND, next, condition.at("reason").text(), condition.at("message").text());
    }
  }

  private static Result nextAvailability(History history) {
    return history.all().stream()
        .flatMap(it -> it.counts().nextAvailability().stream())
        .map(Result::againAt)
        .reduce(Result.done(), Result::or);
  }
}
