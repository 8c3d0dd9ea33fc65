package dev.ballast.deployment.explain;

import static dev.ballast.deployment.rollout.Samples.deployment;
import static dev.ballast.deployment.rollout.Samples.revision;
import static dev.ballast.deployment.rollout.Samples.rollout;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1Apps.Deployment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutDiagnosisTest {
  @ParameterizedTest
  @CsvSource({
    "2, 2, Healthy. 2/2 replicas are available",
    "0, 0, Scaled to zero. 0/0 replicas are available",
    "2, 1, Degraded. 1/2 replicas are available: 1 pod is Unschedulable (no free port)",
    "2, 0, Down. 0/2 replicas are available: 2 pods are Unschedulable (no free port)"
  })
  void itGivesTheStateTheCountAndTheCause(int replicas, int available, String text) {
    RolloutDiagnosis verdict =
        RolloutDiagnosis.of(rollout(observed(replicas), revision(1, replicas, available)), false);

    assertThat(verdict).isEqualTo(new RolloutDiagnosis(text, List.of()));
  }

  @Test
  void aTroubledRolloutSuggestsAnUndoThoughEveryReplicaIsAvailable() {
    RolloutDiagnosis verdict =
        RolloutDiagnosis.of(rollout(observed(2), revision(1, 2, 2), revision(2, 1, 0)), false);

    assertThat(verdict.text()).startsWith("Rolling out").contains("Unschedulable");
    assertThat(verdict.advice())
        .singleElement()
        .asString()
        .endsWith("kubectl rollout undo deployment/web -n shop");
  }

  @Test
  void anUnobservedChangePointsAtTheManager() {
    assertThat(RolloutDiagnosis.of(rollout(deployment(2)), false).advice())
        .singleElement()
        .asString()
        .startsWith("No manager");
  }

  private static Deployment.Builder observed(int replicas) {
    Deployment.Builder deployment = deployment(replicas);
    deployment.getStatusBuilder().setObservedGeneration(1);
    return deployment;
  }
}
