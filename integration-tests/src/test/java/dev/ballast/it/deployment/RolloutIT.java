package dev.ballast.it.deployment;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.POD;
import static dev.ballast.api.object.Kinds.REPLICA_SET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.Controller;
import dev.ballast.api.Result;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.deployment.DeploymentModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RolloutIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Web web = new Web(cluster);

  @Test
  void aRollingUpdateKeepsItsBoundsAndSaysWhatItDoes() {
    web.running(Web.manifest(10).rolling("25%", "25%"));

    web.release("app:2");

    assertThat(cluster.pods().mostAlive()).isLessThanOrEqualTo(13);
    assertThat(cluster.pods().leastReady()).isGreaterThanOrEqualTo(8);
    assertThat(cluster.pods().created()).isEqualTo(10);
    assertThat(web.get().getMetadata().getAnnotationsMap()).containsEntry(Web.REVISION, "2");
    assertThat(web.get().getMetadata().getGeneration()).isEqualTo(2);
    assertThat(web.condition("Progressing").getReason()).isEqualTo("NewReplicaSetAvailable");
    String set = web.setOf("app:2").getMetadata().getName();
    web.awaitEvent("Scaled up replica set " + set + " from 0 to 3 (rollout step to revision 2)");
  }

  @Test
  void ballastsFieldManagerCausesNoConflictForAServerSideApply(@TempDir Path folder)
      throws IOException {
    web.controllers().start();
    Path manifest = folder.resolve("web.json");
    for (String image : List.of("app:1", "app:2", "app:1")) {
      Files.writeString(manifest, Web.manifest(1).image(image).json().toString());
      cluster.kubectl("apply", "--server-side", "-f", manifest.toString());
      web.awaitRollout();
    }

    assertThat(web.get().getMetadata().getAnnotationsMap()).containsEntry(Web.REVISION, "3");
    assertThat(web.get().getMetadata().getManagedFieldsList())
        .anyMatch(it -> it.getManager().equals("ballast"));
  }

  @Test
  void noRolloutWaitsForAnother() {
    web.controllers().flag("concurrent-deployment-syncs", "1").start();
    List<String> names = List.of("first", "second", "hotfix");
    names.forEach(name -> cluster.create(Manifest.deployment(name, 1)));
    names.forEach(name -> cluster.awaitRollout(DEPLOYMENT, name));
    // No new pod can be made, so every rollout stays under way.
    cluster.network().delay(Duration.ofMinutes(1), it -> it.is("create", "pods"));

    names.forEach(name -> cluster.setImage(DEPLOYMENT, name, "app:2"));

    await().untilAsserted(() -> assertThat(cluster.list(REPLICA_SET)).hasSize(6));
  }

  @Test
  void recreateWaitsForTerminatingPods() {
    web.running(Web.manifest(2).with("spec.strategy", Map.of("type", "Recreate")));
    String held = cluster.list(POD).getFirst().metadata().name();
    cluster.set(POD, held, "metadata.finalizers", List.of("example.com/hold"));

    web.setImage("app:2");
    cluster.await(
        DEPLOYMENT,
        "web",
        it -> it.getStatus().getObservedGeneration() == 2 && it.getStatus().getReplicas() == 0);
    assertThat(web.sizes()).isEqualTo(Map.of("app:1", 0));

    cluster.set(POD, held, "metadata.finalizers", null);
    web.awaitRollout();
    assertThat(cluster.pods().mostImages()).isEqualTo(1);
  }

  @Test
  void kubectlUndoReusesASetAndHistoryIsTrimmed() {
    web.running(Web.manifest(1).with("spec.revisionHistoryLimit", 1).annotated("team", "shop"));
    web.release("app:2");
    web.release("app:3");
    web.awaitSizes(Map.of("app:2", 0, "app:3", 1));

    cluster.kubectl("rollout", "undo", "deploy/web");
    cluster.kubectl("rollout", "status", "deploy/web", "--timeout=60s");

    assertThat(web.sizes()).isEqualTo(Map.of("app:2", 1, "app:3", 0));
    assertThat(web.setOf("app:2").getMetadata().getAnnotationsMap())
        .containsEntry(Web.REVISION, "4")
        .containsEntry("deployment.kubernetes.io/revision-history", "2")
        .containsEntry("team", "shop");
  }

  @Test
  void theRollbackAnnotationIsHonouredAndRemoved() {
    web.running(Web.manifest(1));
    web.release("app:2");

    web.set("metadata.annotations", Map.of("deprecated.deployment.rollback.to", "7"));
    web.awaitEvent("DeploymentRollbackRevisionNotFound", "7");
    web.set("metadata.annotations", Map.of("deprecated.deployment.rollback.to", "0"));

    web.awaitSizes(Map.of("app:1", 1, "app:2", 0));
    assertThat(web.get().getMetadata().getAnnotationsMap()).containsOnlyKeys(Web.REVISION);
  }

  @Test
  void aPausedDeploymentScalesButDoesNotRoll() {
    web.running(Web.manifest(1));
    web.set("spec.paused", true);
    web.setImage("app:2");
    web.set("spec.replicas", 2);
    web.awaitSizes(Map.of("app:1", 2));
    web.awaitCondition("Progressing", it -> it.getReason().equals("DeploymentPaused"));

    web.set("spec.paused", false);

    web.awaitSizes(Map.of("app:1", 0, "app:2", 2));
  }

  @Test
  void scalingInMidRolloutKeepsProportionsAndNamesWhoAsked() {
    web.running(Web.manifest(10).rolling(3, 2));
    web.setImage("broken:2");
    web.awaitSizes(Map.of("app:1", 8, "broken:2", 5));

    web.set("spec.replicas", 15);

    web.awaitSizes(Map.of("app:1", 11, "broken:2", 7));
    web.awaitEvent("ScalingReplicaSet", "from 8 to 11 (replicas changed from 10 to 15 by test)");
  }

  @Test
  void scalingToTheSizeThatTheOldSetHasReachedDoesNotDeadlock() {
    var controllers = web.running(Web.manifest(3).rolling(0, 1));
    controllers.stop();
    cluster.set(REPLICA_SET, web.setOf("app:1").getMetadata().getName(), "spec.replicas", 2);
    web.setImage("app:2");
    web.set("spec.replicas", 2);

    controllers.start();

    web.awaitSizes(Map.of("app:1", 0, "app:2", 2));
  }

  @Test
  void oldPodsStayUntilNewOnesHaveBeenReadyForMinReadySeconds() {
    web.running(Web.manifest(1).rolling(1, 0));
    web.set("spec.minReadySeconds", 2);
    web.setImage("app:2");

    await().until(() -> web.sizes().get("app:1") == 0);

    assertThat(cluster.list(POD)).anyMatch(pod -> pod.ready() && pod.isActive());
    Instant created =
        Instant.ofEpochSecond(web.setOf("app:2").getMetadata().getCreationTimestamp().getSeconds());
    assertThat(Instant.now()).isAfterOrEqualTo(created.plusSeconds(2));
  }

  @Test
  void anOrphanWithTheSameTemplateIsAdoptedAndOneThatStopsMatchingIsReleased() {
    web.controllers().start();
    cluster.create(Manifest.replicaSet("web", 1).with("metadata.labels", Map.of("app", "web")));
    cluster.create(Web.manifest(1));
    web.awaitRollout();
    assertThat(cluster.list(REPLICA_SET)).singleElement().matches(RolloutIT::isOwned);

    cluster.set(REPLICA_SET, "web", "metadata.labels.app", "debug");
    cluster.await(REPLICA_SET, "web", set -> !isOwned(set));

    cluster.set(REPLICA_SET, "web", "metadata.labels.app", "web");
    cluster.await(REPLICA_SET, "web", RolloutIT::isOwned);
  }

  @Test
  void aNameThatAnotherTemplateHasTakenRaisesTheCollisionCount() {
    web.running(Web.manifest(1));

    cluster.setImage(REPLICA_SET, web.setOf("app:1").getMetadata().getName(), "edited:1");

    web.awaitSizes(Map.of("app:1", 1, "edited:1", 0));
    assertThat(web.get().getStatus().getCollisionCount()).isEqualTo(1);
  }

  @Test
  void aRolloutGoesOnAtTheSizeThatTheGuardHolds() {
    var holding = new AtomicBoolean(true);
    ReplicasGuard guard =
        workload ->
            holding.get() && workload.replicas() < workload.actedOn()
                ? Optional.of(
                    new ReplicasGuard.Hold(workload.actedOn(), Instant.now().plusMillis(200)))
                : Optional.empty();
    Controller<?> offering =
        Controller.keyed("guard")
            .runs(term -> {
              term.peers().offer(ReplicasGuard.class, guard);
              return _ -> Result.done();
            });
    cluster.run(new DeploymentModule(), new ReplicaSetModule(), () -> List.of(offering));
    cluster.create(Web.manifest(4).rolling(2, 0));
    web.awaitRollout();
    cluster.pods().reset();

    web.set("spec.replicas", 1);
    web.setImage("app:2");
    web.awaitSizes(Map.of("app:1", 0, "app:2", 4));
    assertThat(cluster.pods().leastReady()).isEqualTo(4);

    holding.set(false);
    web.awaitSizes(Map.of("app:1", 0, "app:2", 1));
  }

  private static boolean isOwned(ReplicaSet set) {
    return set.getMetadata().getOwnerReferencesCount() == 1;
  }
}
