package dev.ballast.deployment;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Peers;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.api.workload.ReplicasGuard.Hold;
import dev.ballast.deployment.rollout.ReplicaSets;
import dev.ballast.deployment.rollout.Rollback;
import dev.ballast.deployment.rollout.RollbackOnFailure;
import dev.ballast.deployment.rollout.Rollout;
import dev.ballast.deployment.rollout.RolloutMemory;
import dev.ballast.deployment.rollout.Rollouts;
import dev.ballast.deployment.rollout.Step;
import dev.ballast.deployment.rollout.StepOutcome;
import dev.ballast.deployment.status.ProgressingCondition;
import dev.ballast.deployment.status.StatusPublisher;
import io.kubernetes.client.proto.V1Apps.Deployment;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import javax.inject.Inject;

/** Observes a Deployment, takes one step, and reports. */
final class DeploymentReconciler implements Reconciler<Deployment> {
  private final Rollouts rollouts;
  private final ReplicaSets sets;
  private final Rollback rollback;
  private final RollbackOnFailure onFailure;
  private final StatusPublisher status;
  private final PodTrigger trigger;

  private final Peers peers;
  private final Events events;
  private final InstantSource clock;
  private final Memory<RolloutMemory> memories;

  @Inject
  DeploymentReconciler(
      Rollouts rollouts,
      ReplicaSets sets,
      Rollback rollback,
      RollbackOnFailure onFailure,
      StatusPublisher status,
      PodTrigger trigger,
      Memory<RolloutMemory> memories,
      Peers peers,
      Events events,
      InstantSource clock) {
    this.rollouts = rollouts;
    this.sets = sets;
    this.rollback = rollback;
    this.onFailure = onFailure;
    this.status = status;
    this.trigger = trigger;
    this.memories = memories;

    this.peers = peers;
    this.events = events;
    this.clock = clock;
  }

  @Override
  public Result reconcile(Deployment deployment) {
    Selector selector = Selector.of(deployment.getSpec().getSelector());
    if (selector.equals(Selector.EVERYTHING)) {
      events.warning(
          DEPLOYMENT,
          deployment,
          "SelectingAll",
          "The selector is empty, and would take every pod");
      return Result.done();
    }
    Metadata metadata = Metadata.of(deployment.getMetadata());
    trigger.arm();
    RolloutMemory memory = memories.of(metadata);
    Instant now = clock.instant();
    Rollout rollout = rollouts.of(deployment, selector, memory, now);
    if (metadata.isDeleting()) {
      return status.publish(rollout, StepOutcome.ORDINARY, memory, now);
    }
    if (!rollout.isPaused() && Rollback.isRequested(rollout.deployment())) {
      rollback.perform(rollout);
      return Result.done();
    }
    Rollout recorded = onFailure.record(rollout);
    try {
      if (!rollouts.arePodsInDoubt() && onFailure.perform(recorded, memory)) {
        return Result.done();
      }
    } catch (ApiException e) {
      // Scaling goes on while a rollback is refused.
      if (!e.isConflict()) {
        var _ = guarded(rollouts.of(deployment, selector, memory, now), metadata, memory, now);
      }
      throw e;
    }
    return guarded(recorded, metadata, memory, now);
  }

  private Result guarded(Rollout rollout, Metadata metadata, RolloutMemory memory, Instant now) {
    Optional<Hold> hold = review(rollout, metadata, memory);
    return hold.isEmpty()
        ? advance(rollout, memory, now)
        : advance(rollout.heldAt(hold.get().replicas()), memory, now)
            .or(Result.againAt(hold.get().askAgainAt()));
  }

  private Optional<Hold> review(Rollout rollout, Metadata metadata, RolloutMemory memory) {
    return peers
        .service(ReplicasGuard.class)
        .flatMap(guard ->
            guard.review(
                new ReplicasGuard.Workload(
                    DEPLOYMENT.type(),
                    metadata,
                    rollout.replicas(),
                    rollout.actedOn(),
                    memory.author(rollout.deployment())),
                memory.source(rollout.deployment())));
  }

  private Result advance(Rollout rollout, RolloutMemory memory, Instant now) {
    Step step = new Step(rollout, sets, memory, now);
    try {
      step.take(rollouts.arePodsInDoubt());
    } catch (ApiException e) {
      if (step.outcome() instanceof StepOutcome.CreateFailed(String message)) {
        events.warning(
            DEPLOYMENT, rollout.deployment(), ProgressingCondition.CREATE_ERROR, message);
      }
      if (!e.isConflict()) {
        var _ = status.publish(step.rollout(), step.outcome(), memory, now);
      }
      throw e;
    }
    Result wake = status.publish(step.rollout(), step.outcome(), memory, now);
    if (step.rollout().isPaused() || step.rollout().isComplete()) {
      sets.trimHistory(step.rollout());
    }
    return wake.or(step.wake());
  }
}
