package dev.ballast.deployment.status;

import static dev.ballast.deployment.status.DeploymentConditions.ALL_AVAILABLE;
import static dev.ballast.deployment.status.DeploymentConditions.AVAILABLE;
import static dev.ballast.deployment.status.DeploymentConditions.MIN_AVAILABLE;
import static dev.ballast.deployment.status.DeploymentConditions.PROGRESSING;
import static dev.ballast.deployment.status.DeploymentConditions.REPLICA_FAILURE;
import static dev.ballast.support.Conditions.FALSE;
import static dev.ballast.support.Conditions.TRUE;

import dev.ballast.api.client.Pace;
import dev.ballast.api.workload.Causes;
import dev.ballast.deployment.rollout.Revision;
import dev.ballast.deployment.rollout.Rollout;
import dev.ballast.deployment.rollout.RolloutMemory;
import dev.ballast.deployment.rollout.StepOutcome;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import io.kubernetes.client.proto.V1Apps.ReplicaSetCondition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out a Deployment's status, and how soon it must be written. */
public final class Statuses {
  private static final String ENOUGH = "MinimumReplicasAvailable";
  private static final String TOO_FEW = "MinimumReplicasUnavailable";

  private Statuses() {}

  /** The status that follows the last one, with the two extra conditions if {@code extras}. */
  static DeploymentStatus next(
      Rollout rollout, RolloutMemory memory, StepOutcome outcome, boolean extras, Instant now) {
    DeploymentStatus last = memory.lastStatus(rollout.deployment());
    DeploymentStatus counted = counted(rollout, last);
    Conditions<DeploymentCondition> conditions = DeploymentConditions.of(last, now);
    if (rollout.available() >= rollout.replicas() - rollout.bounds().unavailable()) {
      conditions.set(AVAILABLE, TRUE, ENOUGH, "Deployment has minimum availability.");
    } else {
      conditions.set(AVAILABLE, FALSE, TOO_FEW, "Deployment does not have minimum availability.");
    }
    if (!rollout.deployment().getMetadata().hasDeletionTimestamp()) {
      new ProgressingCondition(conditions, rollout, memory.isProven(rollout))
          .track(outcome, last, counted, now);
    }
    describeFailure(conditions, rollout, outcome);
    DeploymentStatus standard = DeploymentConditions.with(counted, conditions);
    if (!extras) {
      return DeploymentConditions.withoutExtras(standard);
    }
    // An absent condition means true, so a takeover need not write to a healthy Deployment.
    DeploymentStatus published = rollout.deployment().getStatus();
    if (rollout.available() >= rollout.replicas()
        && DeploymentConditions.withoutExtras(standard).equals(published)) {
      return published;
    }
    describeAvailability(conditions, rollout);
    return DeploymentConditions.with(counted, conditions);
  }

  /** The {@code ReplicaFailure} of the current set, else of an old one. */
  public static Optional<ReplicaSetCondition> failure(Rollout rollout) {
    return Stream.concat(rollout.current().stream(), rollout.revisions().stream())
        .flatMap(revision -> revision.set().getStatus().getConditionsList().stream())
        .filter(it -> it.getType().equals(REPLICA_FAILURE) && it.getStatus().equals(TRUE))
        .findFirst();
  }

  /**
   * How long {@code next} may wait, given whether availability was lost that we did not give up.
   */
  static Pace pace(Rollout rollout, DeploymentStatus next, boolean lostAvailability) {
    DeploymentStatus published = rollout.deployment().getStatus();
    boolean recounted = !counts(published).equals(counts(next));
    if (lostAvailability
        || next.getObservedGeneration() != published.getObservedGeneration()
        || (recounted && rollout.isComplete())
        || !outcome(published).equals(outcome(next))
        || flips(published, next, AVAILABLE)
        || flips(published, next, MIN_AVAILABLE)
        || flips(published, next, REPLICA_FAILURE)) {
      return Pace.NOW;
    }
    return recounted || flips(published, next, ALL_AVAILABLE) ? Pace.SOON : Pace.WHEN_THERE_IS_ROOM;
  }

  private static DeploymentStatus counted(Rollout rollout, DeploymentStatus last) {
    DeploymentStatus.Builder status =
        last.toBuilder()
            .setObservedGeneration(rollout.deployment().getMetadata().getGeneration())
            .setReplicas(rollout.active())
            .setUpdatedReplicas(rollout.updated())
            .setReadyReplicas(rollout.sum(revision -> revision.pods().ready()))
            .setAvailableReplicas(rollout.available())
            .setUnavailableReplicas(Math.max(0, rollout.sum(Revision::size) - rollout.available()));
    // The field is behind a feature gate. The sets show whether this server keeps it.
    if (last.hasTerminatingReplicas()
        || rollout.revisions().stream()
            .anyMatch(it -> it.set().getStatus().hasTerminatingReplicas())) {
      status.setTerminatingReplicas(rollout.sum(revision -> revision.pods().terminating()));
    }
    return status.build();
  }

  private static void describeFailure(
      Conditions<DeploymentCondition> conditions, Rollout rollout, StepOutcome outcome) {
    switch (outcome) {
      case StepOutcome.CreateFailed(String message) ->
          conditions.describe(REPLICA_FAILURE, TRUE, "FailedCreate", message);
      case StepOutcome.UpdateRefused(String message) ->
          conditions.describe(REPLICA_FAILURE, TRUE, "FailedUpdate", message);
      default ->
          failure(rollout)
              .ifPresentOrElse(
                  it -> conditions.describe(REPLICA_FAILURE, TRUE, it.getReason(), it.getMessage()),
                  () -> conditions.remove(REPLICA_FAILURE));
    }
  }

  private static void describeAvailability(
      Conditions<DeploymentCondition> conditions, Rollout rollout) {
    int replicas = rollout.replicas();
    int available = Math.min(replicas, rollout.available());
    int least = rollout.leastAvailableAsWritten();
    String needed = "the minimum of " + least + " of " + replicas + " replicas";
    if (available >= least) {
      conditions.describe(MIN_AVAILABLE, TRUE, ENOUGH, "At least " + needed + " are available");
    } else {
      conditions.describe(MIN_AVAILABLE, FALSE, TOO_FEW, "Fewer than " + needed + " are available");
    }
    if (available == replicas) {
      String all = Causes.NONE.describe(available, replicas);
      conditions.describe(ALL_AVAILABLE, TRUE, "AllReplicasAvailable", all);
    } else {
      String some = rollout.causes().describe(available, replicas);
      conditions.describe(ALL_AVAILABLE, FALSE, "ReplicasUnavailable", some);
    }
  }

  private static List<Integer> counts(DeploymentStatus status) {
    return List.of(
        status.getReplicas(),
        status.getUpdatedReplicas(),
        status.getReadyReplicas(),
        status.getAvailableReplicas(),
        status.getUnavailableReplicas(),
        status.getTerminatingReplicas());
  }

  /** How the rollout ended; empty while it is under way. */
  private static String outcome(DeploymentStatus status) {
    return DeploymentConditions.find(status, PROGRESSING)
        .filter(it ->
            it.getStatus().equals(FALSE) || it.getReason().equals(ProgressingCondition.COMPLETE))
        .map(DeploymentCondition::getReason)
        .orElse("");
  }

  private static boolean flips(DeploymentStatus before, DeploymentStatus after, String type) {
    String ifAbsent = type.equals(REPLICA_FAILURE) ? FALSE : TRUE;
    return !DeploymentConditions.find(before, type)
        .map(DeploymentCondition::getStatus)
        .orElse(ifAbsent)
        .equals(
            DeploymentConditions.find(after, type)
                .map(DeploymentCondition::getStatus)
                .orElse(ifAbsent));
  }
}
