package dev.ballast.deployment.rollout;

import static dev.ballast.deployment.rollout.Samples.deployment;
import static dev.ballast.deployment.rollout.Samples.revision;
import static dev.ballast.deployment.rollout.Samples.rollout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodCounts;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RevisionsTest {
  @Test
  void aReusedSetIsRenumberedAndGetsTheDeploymentsOwnAnnotations() {
    Deployment.Builder deployment = deployment(1);
    deployment
        .getMetadataBuilder()
        .putAnnotations("team", "shop")
        .putAnnotations("kubectl.kubernetes.io/last-applied-configuration", "{}");
    Revision reused = revision(2, 0, 0);
    Rollout rollout = rollout(deployment, revision(9, 0, 0), revision(10, 1, 1), reused);

    assertThat(DesiredReplicaSets.current(reused.set(), rollout).getMetadata().getAnnotationsMap())
        .isEqualTo(Map.of(Annotations.REVISION, "11", Annotations.HISTORY, "2", "team", "shop"));
  }

  @Test
  void aLongHistoryLosesItsOldestRevisions() {
    String history = "";
    for (int revision = 1000; revision < 1500; revision++) {
      history = Annotations.appended(history, revision);
    }

    assertThat(history).hasSize(1999).startsWith("1100,").endsWith(",1499");
  }

  @Test
  void onlyEmptySetsBeyondTheHistoryLimitExpire() {
    Deployment.Builder deployment = deployment(1);
    deployment.getSpecBuilder().setRevisionHistoryLimit(1);
    Rollout rollout =
        rollout(
            deployment,
            revision(10, 0, 0),
            revision(9, 0, 0),
            revision(2, 1, 1),
            revision(11, 1, 1));

    assertThat(rollout.expired()).extracting(Revision::number).containsExactly(9L);
  }

  @Test
  void theSizeActedOnIsTheOneThatActiveSetsRecord() {
    Rollout lowered =
        rollout(deployment(10), sizedFor(99, revision(1, 0, 0)), sizedFor(25, revision(2, 7, 7)));

    assertThat(lowered.actedOn()).isEqualTo(25);
    assertThat(rollout(deployment(10), sizedFor(25, revision(1, 0, 0))).actedOn()).isZero();
  }

  @Test
  void theSizeActedOnSurvivesTheEmptyMomentOfARecreate() {
    Deployment.Builder deployment = deployment(10);
    deployment.getSpecBuilder().getStrategyBuilder().setType("Recreate");

    assertThat(rollout(deployment, sizedFor(25, revision(1, 0, 0))).actedOn()).isEqualTo(25);
  }

  @Test
  void aSetThatIsShrunkWhileItCreatesPodsKeepsItsPlaceInTheSurge() {
    Revision creating =
        new Revision(
            revision(1, 5, 0).set(), new PodCounts(1, 0, 0, 0, Optional.empty()), Causes.NONE, 0);

    assertThat(creating.rewritten(revision(1, 0, 0).set()).toMember(0).footprint()).isEqualTo(5);
  }

  private static Revision sizedFor(int replicas, Revision revision) {
    ReplicaSet set =
        DesiredReplicaSets.sized(revision.set(), rollout(deployment(replicas)), revision.size());
    return revision.rewritten(set);
  }
}
