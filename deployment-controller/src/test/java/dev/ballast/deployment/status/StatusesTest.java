package dev.ballast.deployment.status;

import static dev.ballast.deployment.rollout.Samples.deployment;
import static dev.ballast.deployment.rollout.Samples.revision;
import static dev.ballast.deployment.rollout.Samples.rollout;
import static dev.ballast.deployment.status.DeploymentConditions.ALL_AVAILABLE;
import static dev.ballast.deployment.status.DeploymentConditions.AVAILABLE;
import static dev.ballast.deployment.status.DeploymentConditions.MIN_AVAILABLE;
import static dev.ballast.deployment.status.DeploymentConditions.PROGRESSING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Pace;
import dev.ballast.deployment.rollout.Annotations;
import dev.ballast.deployment.rollout.Revision;
import dev.ballast.deployment.rollout.Rollout;
import dev.ballast.deployment.rollout.RolloutMemory;
import dev.ballast.deployment.rollout.StepOutcome;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusesTest {
  private Deployment.Builder deployment = deployment(8);
  private Instant now = Instant.parse("2026-01-05T10:00:00Z");
  private boolean extras = true;
  private StepOutcome outcome = StepOutcome.ORDINARY;
  private RolloutMemory memory = new RolloutMemory();

  @ParameterizedTest
  @CsvSource({
    "2, 1, True, False, False",
    "2, 2, True, True, True",
    "1, 0, True, False, False",
    "8, 6, True, True, False",
    "8, 5, False, False, False",
    "0, 0, True, True, True"
  })
  void availableKeepsUpstreamsRuleAndTheExtraConditionsTellTheTruth(
      int replicas, int available, String upstream, String min, String all) {
    deployment = deployment(replicas);
    publish(revision(1, replicas, available));

    assertThat(condition(AVAILABLE).getStatus()).isEqualTo(upstream);
    assertThat(condition(MIN_AVAILABLE).getStatus()).isEqualTo(min);
    assertThat(condition(ALL_AVAILABLE).getStatus()).isEqualTo(all);
  }

  @Test
  void theMessageHasTheCountAndTheCause() {
    publish(revision(1, 8, 7));

    assertThat(condition(ALL_AVAILABLE).getMessage())
        .isEqualTo("7/8 replicas are available: 1 pod is Unschedulable (no free port)");
  }

  @Test
  void trueExtraConditionsWaitForAWriteThatIsDueAnyway() {
    extras = false;
    publish(revision(1, 8, 8));
    DeploymentStatus stock = deployment.getStatus();

    extras = true;
    now = now.plusSeconds(3600);
    publish(revision(1, 8, 8));
    assertThat(deployment.getStatus()).isEqualTo(stock);

    deployment.getMetadataBuilder().setGeneration(2);
    publish(revision(1, 8, 8));
    assertThat(condition(ALL_AVAILABLE).getStatus()).isEqualTo("True");
  }

  @Test
  void aFalseExtraConditionIsAddedByItselfAndTheFlagRemovesIt() {
    extras = false;
    publish(revision(1, 8, 7));
    extras = true;
    publish(revision(1, 8, 7));
    assertThat(condition(ALL_AVAILABLE).getStatus()).isEqualTo("False");

    extras = false;
    publish(revision(1, 8, 7));
    assertThat(deployment.getStatus().getConditionsList())
        .extracting(DeploymentCondition::getType)
        .containsExactly(AVAILABLE, PROGRESSING);
  }

  @Test
  void aRolloutIsWrittenAtOnceOnlyAtItsStartAndItsEnd() {
    publish(revision(1, 8, 8));
    release();

    assertThat(publish(revision(1, 6, 6), revision(2, 0, 0))).isEqualTo(Pace.NOW);
    assertThat(publish(revision(1, 6, 6), revision(2, 2, 2))).isEqualTo(Pace.SOON);
    assertThat(publish(revision(1, 4, 4), revision(2, 4, 2))).isEqualTo(Pace.SOON);
    assertThat(publish(revision(1, 0, 0), revision(2, 8, 8))).isEqualTo(Pace.NOW);
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("NewReplicaSetAvailable");
  }

  @Test
  void aFallThatNoShrinkingCausedIsWrittenAtOnce() {
    publish(revision(1, 8, 8));

    assertThat(publish(revision(1, 8, 7))).isEqualTo(Pace.NOW);
  }

  @Test
  void theDeadlineRunsFromTheLastProgressEvenIfThatWasNotWritten() {
    publish(revision(1, 8, 8));
    release();
    publish(revision(1, 6, 6), revision(2, 0, 0));
    now = now.plusSeconds(2);
    Rollout advanced = rollout(deployment, revision(1, 6, 6), revision(2, 2, 0));
    memory.noteStatus(advanced, next(advanced), deployment.getStatus());

    now = now.plusSeconds(60);
    publish(revision(1, 6, 6), revision(2, 2, 0));
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("ReplicaSetUpdated");

    now = now.plusSeconds(1);
    assertThat(publish(revision(1, 6, 6), revision(2, 2, 0))).isEqualTo(Pace.NOW);
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("ProgressDeadlineExceeded");
  }

  @Test
  void aPauseKeepsATimeOutAndAnotherRevisionClearsIt() {
    publish(revision(1, 8, 0));
    now = now.plusSeconds(100);
    publish(revision(1, 8, 0));
    deployment.getSpecBuilder().setPaused(true);
    publish(revision(1, 8, 0));
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("ProgressDeadlineExceeded");

    deployment.getSpecBuilder().setPaused(false);
    publish(revision(1, 8, 0), revision(2, 0, 0));
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("FoundNewReplicaSet");
  }

  @Test
  void anUndoToABrokenRevisionStillTimesOut() {
    publish(revision(1, 8, 0));
    now = now.plusSeconds(100);
    publish(revision(1, 8, 0));

    for (int second : new int[] {0, 30, 30}) {
      now = now.plusSeconds(second);
      publish(revision(3, 8, 0));
      assertThat(condition(PROGRESSING).getReason()).isEqualTo("FoundNewReplicaSet");
    }

    now = now.plusSeconds(1);
    publish(revision(3, 8, 0));
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("ProgressDeadlineExceeded");
  }

  @Test
  void timeSpentPausedDoesNotCount() {
    publish(revision(1, 8, 0));
    deployment.getSpecBuilder().setPaused(true);
    publish(revision(1, 8, 0));
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("DeploymentPaused");

    now = now.plusSeconds(3600);
    deployment.getSpecBuilder().setPaused(false);
    publish(revision(1, 8, 0));
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("DeploymentResumed");
  }

  @Test
  void aStuckScaleUpNeverTimesOut() {
    publish(revision(1, 8, 8));
    deployment.getSpecBuilder().setReplicas(9);
    publish(revision(1, 9, 8));
    now = now.plusSeconds(3600);
    publish(revision(1, 9, 8));

    assertThat(condition(PROGRESSING).getReason()).isEqualTo("NewReplicaSetAvailable");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "made with no replicas,             0, 0, ProgressDeadlineExceeded",
    "scaled to zero while broken,       2, 0, ProgressDeadlineExceeded",
    "scaled to zero in mid-rollout,     2, 1, NewReplicaSetAvailable",
    "scaled to zero when it had worked, 2, 2, NewReplicaSetAvailable"
  })
  void scalingFromZeroHasADeadlineOnlyIfTheRevisionNeverHadAnAvailablePod(
      String history, int replicas, int available, String reason) {
    deployment = deployment(replicas);
    publish(revision(1, replicas, available));
    deployment.getSpecBuilder().setReplicas(0);
    publish(revision(1, 0, 0));
    assertThat(condition(PROGRESSING).getReason()).isEqualTo("NewReplicaSetAvailable");
    memory = new RolloutMemory();

    assertThat(reasonAfterAStuckScaleUp(revision(1, 2, 0))).as(history).isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource({"2, ProgressDeadlineExceeded", "3, NewReplicaSetAvailable"})
  void afterTheStockManagerOnlyASetThatWasNeverResizedIsUntried(int generation, String reason) {
    deployment
        .getStatusBuilder()
        .addConditionsBuilder()
        .setType(PROGRESSING)
        .setStatus("True")
        .setReason("NewReplicaSetAvailable");
    Revision stuck = revision(1, 2, 0);
    var set = stuck.set().toBuilder();
    set.getMetadataBuilder().setGeneration(generation);

    assertThat(reasonAfterAStuckScaleUp(stuck.rewritten(set.build()))).isEqualTo(reason);
  }

  private String reasonAfterAStuckScaleUp(Revision stuck) {
    now = now.plusSeconds(3600);
    deployment.getSpecBuilder().setReplicas(2);
    publish(stuck);
    assertThat(condition(PROGRESSING).getStatus()).isEqualTo("True");
    now = now.plusSeconds(61);
    publish(stuck);
    return condition(PROGRESSING).getReason();
  }

  @Test
  void withoutADeadlineThereIsNoProgressingCondition() {
    publish(revision(1, 8, 8));
    deployment.getSpecBuilder().setProgressDeadlineSeconds(Integer.MAX_VALUE);
    publish(revision(1, 8, 8));

    assertThat(DeploymentConditions.find(deployment.getStatus(), PROGRESSING)).isEmpty();
  }

  @Test
  void aRefusedWriteToASetIsAReplicaFailureWhileItLasts() {
    publish(revision(1, 8, 8));
    outcome = new StepOutcome.UpdateRefused("webhook policy.example.com denied it");
    assertThat(publish(revision(1, 8, 8))).isEqualTo(Pace.NOW);
    assertThat(condition(DeploymentConditions.REPLICA_FAILURE).getMessage())
        .contains("policy.example.com");

    outcome = StepOutcome.ORDINARY;
    publish(revision(1, 8, 8));
    assertThat(
            DeploymentConditions.find(deployment.getStatus(), DeploymentConditions.REPLICA_FAILURE))
        .isEmpty();
  }

  @Test
  void aRefusalWhoseWordsChangeWithEachAttemptWaitsForRoom() {
    outcome = new StepOutcome.CreateFailed("denied, request 1");
    publish(revision(1, 8, 8));

    outcome = new StepOutcome.CreateFailed("denied, request 2");

    assertThat(publish(revision(1, 8, 8))).isEqualTo(Pace.WHEN_THERE_IS_ROOM);
  }

  private void release() {
    deployment.getMetadataBuilder().setGeneration(2);
  }

  private DeploymentStatus next(Rollout rollout) {
    return Statuses.next(rollout, memory, outcome, extras, now);
  }

  private Pace publish(Revision... revisions) {
    Rollout rollout = rollout(deployment, revisions);
    DeploymentStatus status = next(rollout);
    Pace pace = Statuses.pace(rollout, status, memory.lostAvailability(rollout));
    memory.noteStatus(rollout, status, status);
    deployment
        .setStatus(status)
        .getMetadataBuilder()
        .putAnnotations(
            Annotations.REVISION, Long.toString(rollout.current().orElseThrow().number()));
    return pace;
  }

  private DeploymentCondition condition(String type) {
    return DeploymentConditions.find(deployment.getStatus(), type).orElseThrow();
  }
}
