package dev.ballast.hpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HpaModuleTest {
  private static final String AUTOSCALER = "horizontal-pod-autoscaler-controller";

  @Test
  void itSaysWhereTheReplicasGuardIsInactive() {
    assertThat(notes("deployment-controller"))
        .containsExactly("The replicas guard is inactive: this process does not run " + AUTOSCALER);
    assertThat(notes(AUTOSCALER, "deployment-controller"))
        .singleElement()
        .asString()
        .contains("workloads of replicaset-controller, replicationcontroller-controller,");
  }

  @Test
  void itSaysNothingWhereAllOrNoneOfThemRun() {
    assertThat(notes("job-controller")).isEmpty();
    assertThat(
            notes(
                AUTOSCALER,
                "deployment-controller",
                "replicaset-controller",
                "replicationcontroller-controller"))
        .isEmpty();
  }

  private static List<String> notes(String... running) {
    return new HpaModule().notes(Set.of(running), mock());
  }
}
