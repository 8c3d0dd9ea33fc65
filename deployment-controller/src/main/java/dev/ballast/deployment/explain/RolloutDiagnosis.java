package dev.ballast.deployment.explain;

import static dev.ballast.deployment.status.DeploymentConditions.PROGRESSING;
import static dev.ballast.support.Conditions.FALSE;

import dev.ballast.api.triage.RootCause;
import dev.ballast.api.workload.Causes;
import dev.ballast.deployment.rollout.Rollout;
import dev.ballast.deployment.status.DeploymentConditions;
import dev.ballast.deployment.status.ProgressingCondition;
import dev.ballast.deployment.status.Statuses;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How a Deployment is doing. It rests on no condition that only Ballast writes.
 *
 * @param text one sentence
 * @param advice what to do
 */
record RolloutDiagnosis(String text, List<String> advice) {
  static RolloutDiagnosis of(Rollout rollout, boolean restarting) {
    Deployment deployment = rollout.deployment();
    int available = Math.min(rollout.available(), rollout.replicas());
    String counts = rollout.causes().describe(available, rollout.replicas());
    Optional<String> refusal =
        refusal(deployment)
            .map(it -> it.getReason() + ": " + it.getMessage())
            .or(() -> Statuses.failure(rollout).map(it -> it.getReason() + ": " + it.getMessage()));
    boolean rollingOut = rollout.current().isEmpty() || rollout.active() > rollout.updated();
    boolean timedOut = hasTimedOut(deployment) && !rollout.isComplete();
    String target =
        "deployment/%s -n %s"
            .formatted(deployment.getMetadata().getName(), deployment.getMetadata().getNamespace());

    List<String> advice = new ArrayList<>();
    refusal.ifPresent(message ->
        advice.add(
            RootCause.ofRefusal(deployment.getMetadata().getNamespace(), message).toString()));
    if (isUnobserved(deployment)) {
      advice.add(
          "No manager has acted on the latest change. If that lasts, check that one runs"
              + " deployment-controller");
    }
    if (rollout.isPaused()) {
      advice.add("To let it roll out: kubectl rollout resume " + target);
    } else if (rollingOut
        && !rollout.old().isEmpty()
        && (timedOut || !rollout.causes().isEmpty())) {
      advice.add("If the new revision is at fault: kubectl rollout undo " + target);
    }
    if (!rollout.rolls() && rollout.old().stream().anyMatch(it -> it.pods().terminating() > 0)) {
      advice.add(
          "Recreate waits for the old pods to end. If they stay, check their finalizers and nodes");
    }

    String progress =
        rollingOut ? rollout.updated() + "/" + rollout.replicas() + " replicas are updated; " : "";
    String state = state(rollout, rollingOut, timedOut, refusal.isPresent(), restarting);
    return new RolloutDiagnosis(
        state + ". " + progress + counts + refusal.map(it -> ". " + it).orElse(""), advice);
  }

  /** All that can be said without the ReplicaSets. */
  static RolloutDiagnosis byStatus(Deployment deployment) {
    var status = deployment.getStatus();
    String counts =
        Causes.NONE.describe(status.getAvailableReplicas(), deployment.getSpec().getReplicas());
    StringBuilder text = new StringBuilder("By its own status, " + counts);
    for (DeploymentCondition condition : status.getConditionsList()) {
      boolean failure = condition.getType().equals(DeploymentConditions.REPLICA_FAILURE);
      if (failure != condition.getStatus().equals(FALSE)) {
        text.append("; ").append(condition.getReason()).append(": ").append(condition.getMessage());
      }
    }
    return new RolloutDiagnosis(text.toString(), List.of());
  }

  private static String state(
      Rollout rollout, boolean rollingOut, boolean timedOut, boolean refused, boolean restarting) {
    if (rollout.deployment().getMetadata().hasDeletionTimestamp()) {
      return "Being deleted";
    } else if (rollout.isPaused()) {
      return "Paused";
    } else if (refused) {
      return "Blocked";
    } else if (timedOut) {
      return "Stuck past its progress deadline";
    } else if (rollout.available() == 0 && rollout.replicas() > 0) {
      return "Down";
    } else if (rollingOut) {
      return "Rolling out";
    } else if (rollout.available() < rollout.replicas()) {
      return "Degraded";
    } else if (!rollout.isComplete()) {
      return "Scaling down";
    } else if (restarting) {
      return "Restarting";
    }
    return rollout.replicas() == 0 ? "Scaled to zero" : "Healthy";
  }

  static Optional<DeploymentCondition> refusal(Deployment deployment) {
    return failure(deployment, ProgressingCondition.CREATE_ERROR)
        .or(() ->
            DeploymentConditions.find(
                deployment.getStatus(), DeploymentConditions.REPLICA_FAILURE));
  }

  static boolean hasTimedOut(Deployment deployment) {
    return failure(deployment, ProgressingCondition.TIMED_OUT).isPresent();
  }

  static boolean isUnobserved(Deployment deployment) {
    return deployment.getStatus().getObservedGeneration()
        < deployment.getMetadata().getGeneration();
  }

  private static Optional<DeploymentCondition> failure(Deployment deployment, String reason) {
    return DeploymentConditions.find(deployment.getStatus(), PROGRESSING)
        .filter(condition -> condition.getReason().equals(reason));
  }
}
