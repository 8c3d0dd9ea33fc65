package dev.ballast.deployment.rollout;

import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** What {@code ballast.dev/rollback-on-failure} asks for now. */
sealed interface RollbackPlan {
  String SWITCH = "ballast.dev/rollback-on-failure";

  /** A tool that stamps each apply brings a new template every time. This ends that loop too. */
  int MOST_ROLLBACKS = 10;

  record Nothing() implements RollbackPlan {}

  /** The rollout has failed, and stays as it is. */
  record Stay(String why) implements RollbackPlan {}

  /** {@code failures} is the target's new {@link RollbackMarks#ROLLED_BACK}. */
  record GoBack(Revision target, String failures) implements RollbackPlan {}

  static boolean isOn(Deployment deployment) {
    return deployment.getMetadata().getAnnotationsOrDefault(SWITCH, "").equals("true");
  }

  /**
   * The set that is known to have completed. The status speaks for it until the next rollout
   * starts, so the annotation may arrive together with a bad template. A rollout to no pods proves
   * nothing.
   */
  static Optional<Revision> completed(Rollout rollout) {
    long reported = Annotations.revision(rollout.deployment().getMetadata());
    boolean finished = progress(rollout).getReason().equals("NewReplicaSetAvailable");
    return (rollout.isComplete()
            ? rollout.current()
            : rollout.revisions().stream()
                .filter(it -> finished && it.number() == reported)
                .findAny())
        .filter(it -> it.pods().available() > 0);
  }

  static RollbackPlan of(Rollout rollout) {
    if (!hasFailed(rollout)) {
      return new Nothing();
    }
    Revision target = lastGood(rollout).orElse(null);
    if (target == null) {
      return new Stay("no earlier revision is known to have completed");
    }
    if (rollout.current().equals(Optional.of(target))) {
      return new Stay("it is itself the last revision that completed");
    }
    Deployment deployment = rollout.deployment();
    long generation = deployment.getMetadata().getGeneration();
    Map<String, Long> failures = RollbackMarks.read(target, RollbackMarks.ROLLED_BACK);
    Long earlier = failures.put(Templates.hash(deployment.getSpec().getTemplate(), 0), generation);
    // At the same generation, the rollback was recorded but never written.
    if (earlier != null && earlier != generation) {
      return new Stay("this template was rolled back once, and has been applied again");
    }
    return failures.size() > MOST_ROLLBACKS
        ? new Stay(MOST_ROLLBACKS + " templates in a row have been rolled back")
        : new GoBack(target, RollbackMarks.print(failures));
  }

  /** Whether the status tells of a timeout of this very template, with no progress since. */
  private static boolean hasFailed(Rollout rollout) {
    Deployment deployment = rollout.deployment();
    DeploymentStatus status = deployment.getStatus();
    DeploymentCondition progress = progress(rollout);
    return progress.getReason().equals("ProgressDeadlineExceeded")
        && status.getObservedGeneration() == deployment.getMetadata().getGeneration()
        && rollout
            .current()
            .filter(it -> progress.getMessage().contains('"' + it.name() + '"'))
            .isPresent()
        && !rollout.isPaused()
        && !rollout.isComplete()
        && rollout.updated() <= status.getUpdatedReplicas()
        && rollout.available() <= status.getAvailableReplicas()
        && rollout.sum(it -> it.pods().ready()) <= status.getReadyReplicas();
  }

  /** With no mark, as when the annotation comes late, an old set that still serves by itself. */
  private static Optional<Revision> lastGood(Rollout rollout) {
    int enough = Math.max(1, rollout.replicas() - rollout.bounds().unavailable());
    return rollout.revisions().stream()
        .filter(it -> RollbackMarks.completedAs(it).isPresent())
        .max(Comparator.comparingLong(it -> RollbackMarks.completedAs(it).orElseThrow()))
        .or(() ->
            rollout.old().stream()
                .filter(it -> it.pods().available() >= enough)
                .max(Comparator.comparingLong(Revision::number)))
        .filter(it -> !it.set().getMetadata().hasDeletionTimestamp());
  }

  private static DeploymentCondition progress(Rollout rollout) {
    return Conditions.find(rollout.deployment().getStatus().getConditionsList(), "Progressing")
        .orElse(DeploymentCondition.getDefaultInstance());
  }
}
