package dev.ballast.it.deployment;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.POD;
import static dev.ballast.api.object.Kinds.REPLICA_SET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Patch;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import dev.ballast.testkit.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DeploymentTroubleIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Web web = new Web(cluster);

  @Test
  void aWebhookThatChangesEverySetStillYieldsOnePerRevisionAcrossRestarts() {
    for (String operation : List.of("CREATE", "UPDATE")) {
      cluster
          .webhook(cluster.namespace(), operation, "replicasets", Duration.ofSeconds(10))
          .mutate(set -> set.at("spec", "template").exists() ? stamp() : List.of());
    }
    var controllers = web.running(Web.manifest(1));
    web.release("app:2");

    controllers.restart();
    web.release("app:1");

    assertThat(web.sizes()).isEqualTo(Map.of("app:1", 1, "app:2", 0));
    assertThat(web.setOf("app:1").getSpec().getTemplate().getMetadata().getAnnotationsMap())
        .containsKey("stamp");
    assertThat(cluster.network().writes())
        .filteredOn(it -> it.is("create", "replicasets"))
        .hasSize(2);
  }

  @Test
  void aWebhookThatRelabelsNewSetsYieldsOneToo() {
    cluster.webhook("replicasets").mutate(_ -> add("/metadata/labels/app", "other"));

    web.running(Web.manifest(1));

    assertThat(cluster.list(REPLICA_SET)).hasSize(1);
  }

  @Test
  void aLostReplyMakesNoSecondSet() {
    var lost = cluster.network().loseReply(it -> it.is("create", "replicasets"));

    web.running(Web.manifest(1));

    assertThat(lost.hits()).isPositive();
    assertThat(cluster.list(REPLICA_SET)).hasSize(1);
    assertThat(web.get().getStatus().getCollisionCount()).isZero();
  }

  @Test
  void aRefusedSetIsReportedAndCostsNoOldPod() {
    web.running(Web.manifest(2).rolling(0, 1));
    Webhook webhook = cluster.webhook("replicasets").deny(409, "no releases on Friday");

    web.setImage("app:2");

    var refused =
        web.awaitCondition("Progressing", it -> it.getReason().equals("ReplicaSetCreateError"));
    assertThat(refused.getMessage()).contains("no releases on Friday");
    assertThat(web.sizes()).isEqualTo(Map.of("app:1", 2));
    webhook.remove();
    web.awaitRollout();
  }

  @Test
  void aSetsReplicaFailureIsCopiedWhileItLasts() {
    Webhook webhook = cluster.webhook("pods").deny(409, "no sidecar");
    web.controllers().start();
    cluster.create(Web.manifest(1));

    web.awaitCondition("ReplicaFailure", it -> it.getMessage().contains(webhook.name()));

    webhook.remove();
    web.awaitCondition("ReplicaFailure", it -> it.getStatus().isEmpty());
  }

  @Test
  void aStuckRolloutTimesOutAndTheNextCompletes() {
    web.running(Web.manifest(1).with("spec.progressDeadlineSeconds", 1));

    web.setImage("broken:2");
    web.awaitCondition("Progressing", it -> it.getReason().equals("ProgressDeadlineExceeded"));

    web.release("app:3");
    assertThat(web.condition("Progressing").getReason()).isEqualTo("NewReplicaSetAvailable");
  }

  @Test
  void aRevisionThatNeverHadAPodTimesOutWhenScaledUpFromZero() {
    web.running(Web.manifest(0).image("broken:1").with("spec.progressDeadlineSeconds", 1));

    web.set("spec.replicas", 1);

    web.awaitCondition("Progressing", it -> it.getReason().equals("ProgressDeadlineExceeded"));
  }

  @Test
  void podsThatKeepChangingDoNotEndABackOff() {
    web.running(Web.manifest(1));
    String pod = cluster.list(POD).getFirst().metadata().name();
    var refusal = cluster.network().refuse(403, it -> it.is("create", "replicasets"));
    web.setImage("app:2");
    await().until(() -> refusal.hits() >= 7);
    int before = refusal.hits();
    Instant start = Instant.now();

    for (int n = 0; n < 20; n++) {
      var ready =
          Map.of(
              "type",
              "Ready",
              "status",
              "True",
              "lastTransitionTime",
              Instant.ofEpochSecond(n + 1));
      cluster.set(POD, pod, "status.conditions", List.of(ready));
      Waiting.pause(Duration.ofMillis(50));
    }

    // A change shortens a back-off to a second, and the first waits are shorter still.
    assertThat((long) refusal.hits() - before)
        .isLessThanOrEqualTo(4 + start.until(Instant.now()).toSeconds());
  }

  @Test
  void theExtraConditionsTellWhatAvailableDoesNot() {
    web.running(Web.manifest(2).rolling(0, "25%"));
    var unschedulable =
        Map.of(
            "type",
            "PodScheduled",
            "status",
            "False",
            "reason",
            "Unschedulable",
            "message",
            "no free port");

    cluster
        .writer()
        .patch(
            POD,
            cluster.list(POD).getFirst().metadata().key(),
            Patch.merge(Map.of("status", Map.of("conditions", List.of(unschedulable))))
                .on("status"));

    assertThat(
            web.awaitCondition("ReplicasAllAvailable", it -> it.getStatus().equals("False"))
                .getMessage())
        .isEqualTo("1/2 replicas are available: 1 pod is Unschedulable (no free port)");
    assertThat(web.condition("ReplicasMinAvailable").getStatus()).isEqualTo("False");
    assertThat(web.condition("Available").getStatus()).isEqualTo("True");
  }

  @Test
  void takingOverASettledDeploymentWritesNothingToIt() {
    var before = web.controllers().flag("extra-conditions", "false").start();
    cluster.create(Web.manifest(2));
    web.awaitRollout();
    before.stop();
    String version = web.get().getMetadata().getResourceVersion();
    cluster.network().forget();

    web.controllers().start();
    cluster.create(Manifest.deployment("later", 1));
    cluster.awaitRollout(DEPLOYMENT, "later");

    assertThat(web.get().getMetadata().getResourceVersion()).isEqualTo(version);
    assertThat(web.condition("ReplicasAllAvailable").getStatus()).isEmpty();
    assertThat(cluster.network().writes()).noneMatch(it -> it.name().equals("web"));
  }

  private static List<?> stamp() {
    return add(
        "/spec/template/metadata/annotations", Map.of("stamp", UUID.randomUUID().toString()));
  }

  private static List<?> add(String path, Object value) {
    return List.of(Map.of("op", "add", "path", path, "value", value));
  }
}
