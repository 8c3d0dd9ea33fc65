package dev.ballast.deploymentconfig.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replicas: 4 | 1 Complete 0, 2 Complete 4 | config change",
        "triggers: [] | 1 Complete 4 | config change",
        "triggers: [{type: ImageChange}] | 1 Complete 0, 2 Complete 4 | image change",
        "paused: true, replicas: 9 | 1 Complete 4 | config change",
        "test: true | 1 Complete 0, 2 Complete 0 | config change",
        "strategy.type: Custom, replicas: 2 | 1 Complete 2 | config change",
        "selector: {app: other}, replicas: 0 | 1 Complete 4 | config change",
        "revisionHistoryLimit: 0 | 2 Complete 4 | config change"
      })
  void theSpecDecidesWhatANewImageDoes(String spec, String state, String cause) {
    var web = Simulation.running("").change(spec).image("app:2").run(true);
    assertThat(web.state()).isEqualTo(state);
    assertThat(web.status().at("details", "message").text()).isEqualTo(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "strategy.customParams: {} | False CustomStrategy",
        "template.spec.containers: [{name: app, image: ' '}] | False BlankImage",
        "strategy: Recreate | False InvalidSpec"
      })
  void whatCannotRollOutSaysWhyUntilItIsFixed(String spec, String condition) {
    var web = Simulation.running("").change(spec).run(true);
    assertThat(web.condition("Progressing")).isEqualTo(condition);
    assertThat(web.log).isEmpty();
    web.change("strategy: {}").image("app:1").run(true);
    assertThat(web.condition("Progressing")).isEqualTo("True NewReplicationControllerAvailable");
  }

  @Test
  void scalingAndTheObservedGenerationWaitForTheRolloutsEnd() {
    var web = Simulation.running("").image("app:2").run(false).change("replicas: 8").run(false);
    assertThat(web.state()).isEqualTo("1 Complete 3, 2 Running 2");
    assertThat(web.status().at("observedGeneration").number(0)).isEqualTo(2);
    assertThat(web.situation().history().actedOn()).isEqualTo(4);
    assertThat(web.run(true).state()).isEqualTo("1 Complete 0, 2 Complete 8");
    assertThat(web.status().at("observedGeneration").number(0)).isEqualTo(3);
  }

  @Test
  void aPauseLetsARolloutFailButHoldsItsRollback() {
    var web = Simulation.running("").image("app:2").run(false).change("paused: true");
    assertThat(web.after(600).run(false).state()).isEqualTo("1 Complete 3, 2 Failed 2");
    assertThat(web.situation().history().actedOn()).isEqualTo(4);
    assertThat(web.change("paused: false").run(false).state())
        .isEqualTo("1 Complete 4, 2 Failed 0");
  }

  @Test
  void theHistoryLimitCountsRevisionsOlderThanTheActiveOne() {
    var web =
        Simulation.running("revisionHistoryLimit: 1")
            .image("app:2")
            .run(true)
            .image("app:3")
            .run(true);
    web.image("app:4").run(false).after(600).run(false);
    assertThat(web.state()).isEqualTo("2 Complete 0, 3 Complete 4, 4 Failed 0");
  }

  @Test
  void theVersionCatchesUpWithAnAdoptedRevision() {
    var web = Simulation.running("").annotate("web-1", Names.VERSION, "7").run(true);
    assertThat(web.status().at("latestVersion").number(0)).isEqualTo(7);
    assertThat(web.log).isEmpty();
  }

  @Test
  void anUnreadableRevisionRestartsNothingAndIsReported() {
    var web = Simulation.running("").annotate("web-1", Names.ENCODED_CONFIG, "{").run(true);
    assertThat(web.state()).isEqualTo("1 Complete 4");
    assertThat(web.condition("Progressing")).isEqualTo("False UnreadableRevision");
  }

  @Test
  void theStatusCountsPodsAndIsStillOnceTheyAre() {
    var web = Simulation.running("").image("app:2").run(false);
    Json status = web.status();
    assertThat(
            DesiredObjects.pick(
                status,
                "replicas",
                "updatedReplicas",
                "availableReplicas",
                "unavailableReplicas",
                "selector"))
        .isEqualTo(
            Samples.yaml(
                "{replicas: 5, updatedReplicas: 2, availableReplicas: 3, unavailableReplicas: 2,"
                    + " selector: 'app=web,deploymentconfig=web'}"));
    assertThat(web.condition("Available")).isEqualTo("True");
    assertThat(web.run(false).status()).isEqualTo(status);
  }

  @Test
  void aNewVersionNeverShowsTheLastOnesSuccess() {
    var web = Simulation.running("").image("app:2");
    assertThat(web.step()).isTrue();
    assertThat(web.status().at("latestVersion").number(0)).isEqualTo(2);
    assertThat(web.condition("Progressing")).isEqualTo("Unknown");
  }
}
