package dev.ballast.deployment.rollout;

import static dev.ballast.deployment.rollout.RollbackMarks.COMPLETED;
import static dev.ballast.deployment.rollout.RollbackMarks.ROLLED_BACK;
import static dev.ballast.deployment.rollout.Samples.revision;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.deployment.rollout.RollbackPlan.GoBack;
import dev.ballast.deployment.rollout.RollbackPlan.Nothing;
import dev.ballast.deployment.rollout.RollbackPlan.Stay;
import io.kubernetes.client.proto.V1Apps.Deployment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RollbackPlanTest {
  private static final Revision GOOD = marked(revision(1, 3, 3), COMPLETED, "web-1@1");
  private static final Revision BAD = revision(3, 1, 0);

  private final Deployment.Builder deployment = reporting("ProgressDeadlineExceeded");
  private final String hash = Templates.hash(deployment.getSpec().getTemplate(), 0);

  private static Deployment.Builder reporting(String reason) {
    Deployment.Builder deployment = Samples.deployment(4);
    deployment
        .getStatusBuilder()
        .setObservedGeneration(1)
        .setUpdatedReplicas(1)
        .setReadyReplicas(3)
        .setAvailableReplicas(3)
        .addConditionsBuilder()
        .setType("Progressing")
        .setReason(reason)
        .setMessage("ReplicaSet \"web-3\" has timed out progressing.");
    return deployment;
  }

  private static Revision marked(Revision revision, String key, String value) {
    var set = revision.set().toBuilder();
    set.getMetadataBuilder().putAnnotations(key, value);
    return revision.rewritten(set.build());
  }

  private String plan(Revision... revisions) {
    return switch (RollbackPlan.of(Samples.rollout(deployment, revisions))) {
      case GoBack it -> "to " + it.target().name();
      case Stay it -> it.why();
      case Nothing _ -> "nothing";
    };
  }

  @Test
  void itGoesBackPastARevisionThatNeverCompleted() {
    assertThat(plan(GOOD, revision(2, 0, 0), BAD)).isEqualTo("to web-1");
  }

  @Test
  void aMarkThatWasCopiedFromAnotherSetCountsForNothing() {
    assertThat(plan(GOOD, marked(revision(2, 0, 0), COMPLETED, "web-1@2"), BAD))
        .isEqualTo("to web-1");
  }

  @Test
  void withoutAMarkOnlyASetThatStillServesIsATarget() {
    assertThat(plan(revision(1, 3, 3), BAD)).isEqualTo("to web-1");
    assertThat(plan(revision(1, 3, 1), BAD)).contains("no earlier revision");
    assertThat(plan(BAD)).contains("no earlier revision");
  }

  @Test
  void aRollbackThatFailsGoesNoFurtherBack() {
    assertThat(plan(GOOD, marked(BAD, COMPLETED, "web-3@2"))).contains("itself the last");
  }

  @Test
  void aTemplateIsRolledBackOnceButAnUnwrittenRollbackIsResumed() {
    assertThat(plan(marked(GOOD, ROLLED_BACK, hash + "@0"), BAD)).contains("rolled back once");
    assertThat(plan(marked(GOOD, ROLLED_BACK, hash + "@1"), BAD)).isEqualTo("to web-1");
    assertThat(plan(marked(GOOD, ROLLED_BACK, "other@0,junk"), BAD)).isEqualTo("to web-1");
  }

  @Test
  void aToolThatStampsEachApplyIsNotFoughtForEver() {
    String ten = IntStream.range(0, 10).mapToObj(i -> "h" + i + "@0").collect(joining(","));
    assertThat(plan(marked(GOOD, ROLLED_BACK, ten), BAD)).contains("in a row");
  }

  @Test
  void aTimeoutThatIsOutOfDateRollsNothingBack() {
    assertThat(plan(GOOD, revision(3, 1, 1))).as("a pod has come up since").isEqualTo("nothing");
    assertThat(plan(GOOD, revision(2, 1, 0))).as("it was another set's").isEqualTo("nothing");
    deployment.getMetadataBuilder().setGeneration(2);
    assertThat(plan(GOOD, BAD)).as("the user has changed the spec").isEqualTo("nothing");
  }

  @Test
  void aPausedDeploymentIsLeftToItsUser() {
    deployment.getSpecBuilder().setPaused(true);
    assertThat(plan(GOOD, BAD)).isEqualTo("nothing");
  }

  @Test
  void aRevisionCompletesOnlyWithAnAvailablePod() {
    Revision serving = revision(1, 4, 4);
    assertThat(RollbackPlan.completed(Samples.rollout(deployment, serving))).contains(serving);
    assertThat(RollbackPlan.completed(Samples.rollout(Samples.deployment(0), revision(1, 0, 0))))
        .isEmpty();
    assertThat(RollbackPlan.completed(Samples.rollout(deployment, serving, BAD))).isEmpty();
    assertThat(
            RollbackPlan.completed(
                Samples.rollout(reporting("NewReplicaSetAvailable"), serving, BAD)))
        .as("the status still tells of the revision before")
        .contains(serving);
  }
}
