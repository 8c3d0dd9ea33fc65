package dev.ballast.deployment.status;

import static dev.ballast.deployment.status.DeploymentConditions.PROGRESSING;
import static dev.ballast.support.Conditions.FALSE;
import static dev.ballast.support.Conditions.TRUE;
import static dev.ballast.support.Conditions.UNKNOWN;

import dev.ballast.api.object.Timestamps;
import dev.ballast.deployment.rollout.Annotations;
import dev.ballast.deployment.rollout.Revision;
import dev.ballast.deployment.rollout.Rollout;
import dev.ballast.deployment.rollout.StepOutcome;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The {@code Progressing} condition and its deadline. */
public final class ProgressingCondition {
  static final String COMPLETE = "NewReplicaSetAvailable";
  public static final String TIMED_OUT = "ProgressDeadlineExceeded";
  public static final String CREATE_ERROR = "ReplicaSetCreateError";
  static final String UPDATED = "ReplicaSetUpdated";

  private static final String PAUSED = "DeploymentPaused";
  private static final String RESUMED = "DeploymentResumed";

  /** Ends the message of a rollout that is complete only because it has no replicas. */
  private static final String UNTRIED = " No pod of this rollout has been available.";

  private final Conditions<DeploymentCondition> conditions;
  private final Rollout rollout;
  private final boolean proven;

  /** {@code proven} is whether the current set is known to have had an available pod. */
  ProgressingCondition(
      Conditions<DeploymentCondition> conditions, Rollout rollout, boolean proven) {
    this.conditions = conditions;
    this.rollout = rollout;
    this.proven = proven;
  }

  /** Brings the condition up to date with the move from {@code before} to {@code after}. */
  void track(StepOutcome outcome, DeploymentStatus before, DeploymentStatus after, Instant now) {
    Deployment deployment = rollout.deployment();
    if (deployment.getSpec().getProgressDeadlineSeconds() == Integer.MAX_VALUE) {
      conditions.remove(PROGRESSING);
      return;
    }
    if (rollout.isPaused()) {
      if (!conditions.reason(PROGRESSING).equals(TIMED_OUT)) {
        conditions.set(PROGRESSING, UNKNOWN, PAUSED, "Deployment is paused");
      }
      return;
    }
    if (outcome instanceof StepOutcome.CreateFailed(String message)) {
      conditions.describe(PROGRESSING, FALSE, CREATE_ERROR, message);
      return;
    }
    noteStart(outcome);
    String subject =
        rollout
            .current()
            .map(current -> "ReplicaSet \"" + current.name() + "\"")
            .orElseGet(() -> "Deployment \"" + deployment.getMetadata().getName() + "\"");
    String success = subject + " has successfully progressed.";
    boolean hasSet = rollout.current().isPresent();
    if (conditions.reason(PROGRESSING).equals(COMPLETE)
        && hasSet
        && after.getReplicas() == after.getUpdatedReplicas()) {
      // A finished rollout stays finished, so a scale-up that is stuck never times out. But one
      // that finished without a pod has only now begun.
      if (proven && isMarkedUntried()) {
        conditions.describe(PROGRESSING, TRUE, COMPLETE, success);
      } else if (!proven && rollout.replicas() > 0 && (isMarkedUntried() || wasBornEmpty(before))) {
        conditions.renew(PROGRESSING, TRUE, UPDATED, subject + " is progressing.");
      }
    } else if (hasSet && rollout.isComplete()) {
      // A pause hides how the rollout had ended.
      boolean untried =
          !proven && (!conditions.reason(PROGRESSING).equals(RESUMED) || wasBornEmpty(before));
      conditions.set(PROGRESSING, TRUE, COMPLETE, untried ? success + UNTRIED : success);
    } else if (hasAdvanced(before, after)) {
      conditions.renew(PROGRESSING, TRUE, UPDATED, subject + " is progressing.");
    } else if (deadline(deployment, conditions.list())
        .filter(it -> !now.isBefore(it))
        .isPresent()) {
      conditions.set(PROGRESSING, FALSE, TIMED_OUT, subject + " has timed out progressing.");
    }
  }

  /** When the rollout times out unless it advances; empty if no clock is running. */
  static Optional<Instant> deadline(Deployment deployment, List<DeploymentCondition> conditions) {
    // The condition's time is cut to the second, and the deadline must not come early.
    long seconds = deployment.getSpec().getProgressDeadlineSeconds() + 1L;
    return Conditions.find(conditions, PROGRESSING)
        .filter(it -> !List.of(COMPLETE, TIMED_OUT, PAUSED).contains(it.getReason()))
        .map(it -> Timestamps.read(it.getLastUpdateTime()).plusSeconds(seconds));
  }

  private boolean isMarkedUntried() {
    return conditions.find(PROGRESSING).filter(it -> it.getMessage().endsWith(UNTRIED)).isPresent();
  }

  // The stock manager leaves no mark, but a set's generation counts its resizes.
  private boolean wasBornEmpty(DeploymentStatus before) {
    return before.getReplicas() + before.getUnavailableReplicas() == 0
        && rollout
            .current()
            .filter(it -> it.set().getMetadata().getGeneration() == (it.size() == 0 ? 1 : 2))
            .isPresent();
  }

  // Each revision gets a whole deadline, a reused set too, whatever became of the one before.
  private void noteStart(StepOutcome outcome) {
    if (conditions.reason(PROGRESSING).equals(PAUSED)) {
      conditions.set(PROGRESSING, UNKNOWN, RESUMED, "Deployment is resumed");
    }
    if (rollout.current().isEmpty()) {
      return;
    }
    Revision current = rollout.current().get();
    String set = "new replica set \"" + current.name() + "\"";
    if (outcome instanceof StepOutcome.Created) {
      conditions.renew(PROGRESSING, TRUE, "NewReplicaSetCreated", "Created " + set);
    } else if (conditions.reason(PROGRESSING).isEmpty()
        || current.number() > Annotations.revision(rollout.deployment().getMetadata())) {
      conditions.renew(PROGRESSING, TRUE, "FoundNewReplicaSet", "Found " + set);
    }
  }

  private static boolean hasAdvanced(DeploymentStatus before, DeploymentStatus after) {
    return after.getUpdatedReplicas() > before.getUpdatedReplicas()
        || after.getReadyReplicas() > before.getReadyReplicas()
        || after.getAvailableReplicas() > before.getAvailableReplicas()
        || after.getReplicas() - after.getUpdatedReplicas()
            < before.getReplicas() - before.getUpdatedReplicas();
  }
}
