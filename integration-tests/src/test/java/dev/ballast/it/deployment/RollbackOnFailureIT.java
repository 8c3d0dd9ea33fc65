package dev.ballast.it.deployment;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.REPLICA_SET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Patch;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import dev.ballast.testkit.Webhook;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RollbackOnFailureIT {
  private static final String SWITCH = "ballast.dev/rollback-on-failure";

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Web web = new Web(cluster);

  private String image() {
    return web.get().getSpec().getTemplate().getSpec().getContainers(0).getImage();
  }

  private void passDeadlinesUntilEvent(String... parts) {
    await()
        .untilAsserted(() -> {
          cluster.clock().advance(Duration.ofSeconds(61));
          assertThat(cluster.events("web")).anySatisfy(it -> assertThat(it).contains(parts));
        });
  }

  private static Manifest manifest() {
    return Web.manifest(2).with("spec.progressDeadlineSeconds", 60);
  }

  /** With no history, the failed set is gone by the time that its template comes back. */
  @Test
  void aTemplateIsRolledBackOnceThoughAToolAppliesItAgainAndTheManagerRestarts() {
    Controllers controllers =
        web.running(manifest().annotated(SWITCH, "true").with("spec.revisionHistoryLimit", 0));

    web.setImage("broken:2");
    passDeadlinesUntilEvent("RolledBack", "Revision 2", "0/2 replicas", "back to revision 1");
    web.awaitSizes(Map.of("app:1", 2));
    assertThat(image()).isEqualTo("app:1");

    controllers.restart();
    web.setImage("broken:2");
    passDeadlinesUntilEvent("RollbackSkipped", "rolled back once");
    assertThat(image()).isEqualTo("broken:2");

    web.setImage("broken:3");
    passDeadlinesUntilEvent("RolledBack", "Revision 5");
    web.awaitSizes(Map.of("app:1", 2));
    assertThat(cluster.pods().leastReady()).isEqualTo(2);
  }

  /** Recreate leaves no old pod to tell that the old revision worked. */
  @Test
  void theSwitchMayComeWithTheBadTemplateAndOnlyTheTemplateGoesBack() {
    Manifest recreated = manifest().with("spec.strategy", Map.of("type", "Recreate"));
    web.running(recreated);
    assertThat(cluster.list(REPLICA_SET).toString()).doesNotContain("ballast.dev");

    Manifest bad = recreated.image("broken:2").annotated(SWITCH, "true").with("spec.replicas", 3);
    var _ = cluster.writer().patch(DEPLOYMENT, cluster.key("web"), Patch.merge(bad.json()));
    passDeadlinesUntilEvent("RolledBack", "back to revision 1");

    web.awaitSizes(Map.of("app:1", 3, "broken:2", 0));
    assertThat(web.get().getMetadata().getAnnotationsMap()).containsEntry(SWITCH, "true");
  }

  @Test
  void aRollbackThatAdmissionRefusesIsReportedAndTriedAgain() {
    web.running(manifest().annotated(SWITCH, "true"));
    web.setImage("broken:2");
    Webhook freeze =
        cluster
            .webhook(cluster.namespace(), "UPDATE", "deployments", Duration.ofSeconds(10))
            .deny("a change freeze");

    passDeadlinesUntilEvent("RollbackFailed", "a change freeze");
    freeze.admit();

    passDeadlinesUntilEvent("RolledBack");
    web.awaitSizes(Map.of("app:1", 2, "broken:2", 0));
  }
}
