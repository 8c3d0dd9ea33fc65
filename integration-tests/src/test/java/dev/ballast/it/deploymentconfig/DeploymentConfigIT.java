package dev.ballast.it.deploymentconfig;

import static dev.ballast.it.deploymentconfig.Configs.DC;
import static dev.ballast.it.deploymentconfig.Configs.config;
import static dev.ballast.it.deploymentconfig.Configs.hook;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Patch;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.deploymentconfig.DeploymentConfigModule;
import dev.ballast.disruption.DisruptionModule;
import dev.ballast.hpa.HpaModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DeploymentConfigIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Configs configs = new Configs(cluster);

  private static Manifest oneByOne(int replicas) {
    return config("web", replicas)
        .with("spec.strategy.rollingParams", Map.of("maxSurge", 1, "maxUnavailable", 0));
  }

  private Controllers run() {
    return cluster.run(new DeploymentConfigModule(), new ReplicaSetModule());
  }

  private Explanation explain() {
    return new DeploymentConfigModule()
        .explainers()
        .getFirst()
        .explain(new Evidence(cluster.reader()), cluster.key("web"), Instant.now());
  }

  @Test
  void ocFollowsARollingUpdateThatKeepsItsBounds() {
    Controllers controllers = run();
    configs.create(oneByOne(2));
    cluster.setImage(DC, "web", "app:2");
    assertThat(configs.oc("rollout", "status", "dc/web").output())
        .contains("\"web-2\" successfully rolled out");
    await().until(() -> cluster.pods().deleted() == 2);
    assertThat(cluster.pods().created()).isEqualTo(2);
    assertThat(cluster.pods().mostAlive()).isEqualTo(3);
    assertThat(cluster.pods().leastReady()).isEqualTo(2);
    assertThat(configs.oc("rollout", "history", "dc/web").output())
        .containsPattern("2\\s+Complete\\s+config change");
    assertThat(configs.oc("describe", "dc/web").output()).contains("Deployment #2 (latest)");

    // It says that it rolled out, but only writes the template back in its own spelling.
    assertThat(configs.oc("rollout", "latest", "dc/web").output()).contains("rolled out");
    configs.oc("scale", "dc/web", "--replicas=1").output();
    cluster.awaitRollout(DC, "web");
    assertThat(configs.revisions()).containsExactly("web-1 Complete 0", "web-2 Complete 1");

    controllers.stop();
    cluster.network().forget();
    controllers.start();
    configs.create(config("other", 0));
    assertThat(cluster.network().writes())
        .noneMatch(it -> it.name().startsWith("web") && it.account().contains("deploymentconfig"));
  }

  @Test
  void anAutoscalerScalesItAndAManifestThenDeletesNoPod() {
    cluster.run(new DeploymentConfigModule(), new ReplicaSetModule(), new HpaModule());
    configs.create(config("web", 1));
    cluster.create(
        Manifest.autoscaler("web", 3, 9)
            .with("spec.scaleTargetRef.apiVersion", DC.type().apiVersion())
            .with("spec.scaleTargetRef.kind", DC.type().kind()));
    cluster.await(DC, "web", it -> it.at("status", "readyReplicas").integer(0) == 3);

    lowerByManifest();

    cluster.await(DC, "web", it -> it.at("spec", "replicas").integer(0) == 3);
    assertThat(cluster.pods().deleted()).isZero();
    await()
        .until(() ->
            cluster.events("web").stream().anyMatch(it -> it.startsWith("ReplicasOverridden")));
  }

  @Test
  void aTimedOutRolloutIsRolledBackRetriedCancelledAndUndone() {
    run();
    configs.create(oneByOne(1));
    cluster.set(DC, "web", "spec.strategy.rollingParams.timeoutSeconds", 2);
    cluster.setImage(DC, "web", "missing:2");
    assertThat(configs.awaitProgress("web", "ProgressDeadlineExceeded"))
        .contains("timeoutSeconds (2)");
    configs.awaitRevisions("web-1 Complete 1", "web-2 Failed 0");
    assertThat(configs.oc("rollout", "status", "dc/web").status()).isEqualTo(1);
    assertThat(explain().verdict()).contains("Rollout #2 failed", "revision 1 serves instead");

    cluster.set(DC, "web", "spec.strategy.rollingParams.timeoutSeconds", 600);
    DcSession.run(cluster, "latest", "dc/web").output();
    configs.awaitRevisions("web-3 Running 1");
    assertThat(DcSession.run(cluster, "latest", "web").err()).contains("web-3 is still Running");
    await().untilAsserted(() -> assertThat(explain().verdict()).contains("ImagePullBackOff"));
    configs.oc("rollout", "cancel", "dc/web").output();
    configs.awaitProgress("web", "RolloutCancelled");
    configs.awaitRevisions("web-3 Failed 0");
    configs.oc("rollout", "retry", "dc/web").output();
    configs.awaitRevisions("web-3 Running 1");

    assertThat(DcSession.run(cluster, "undo", "web", "--to-revision", "9").err())
        .contains("[1, 2]");
    DcSession.run(cluster, "undo", "web", "--to-revision", "1").output();
    configs.awaitRevisions("web-1 Complete 0", "web-3 Failed 0", "web-4 Complete 1");
    assertThat(cluster.pods().leastReady()).isEqualTo(1);
    assertThat(configs.revisions()).hasSize(4);
  }

  @Test
  void aCrashAfterEveryWriteRunsNoHookTwice() {
    cluster.controllers(new ReplicaSetModule()).only("replicationcontroller").start();
    Controllers controllers = cluster.run(new DeploymentConfigModule());
    configs.create(config("web", 2).with("spec.strategy.type", "Recreate"));
    controllers.crash();
    var succeeds = hook("Abort", "true");
    cluster.set(
        DC,
        "web",
        "spec.strategy.recreateParams",
        Map.of("pre", succeeds, "mid", succeeds, "post", succeeds));
    cluster.setImage(DC, "web", "app:2");

    int crashes = 0;
    BooleanSupplier done = () -> configs.revisions().contains("web-2 Complete 2");
    for (; !done.getAsBoolean(); crashes++) {
      assertThat(crashes).as("crashes").isLessThan(100);
      var writes = new AtomicInteger();
      Fault cut =
          cluster
              .network()
              .hangUp(it ->
                  it.isWrite()
                      && it.account().contains("deploymentconfig")
                      && it.resource().matches("pods|replicationcontrollers")
                      && writes.incrementAndGet() > 1);
      controllers.launch();
      await().until(() -> cut.hits() > 0 || done.getAsBoolean());
      controllers.crash();
      cut.end();
    }
    assertThat(crashes).isGreaterThanOrEqualTo(15);
    await().until(() -> cluster.pods().ready("app:2") == 2);
    assertThat(cluster.pods().created()).as("two replicas and three hooks").isEqualTo(5);
    assertThat(cluster.pods().mostAlive()).as("two replicas and a hook").isLessThanOrEqualTo(3);
  }

  @Test
  void aHookThatVanishesWhileNothingRunsHasFailedAndRunsAgainOnlyOnARetry() {
    Controllers controllers = run();
    configs.create(oneByOne(1));
    cluster.set(DC, "web", "spec.strategy.rollingParams.pre", hook("Abort", "sleep"));
    cluster.setImage(DC, "web", "app:2");
    cluster.await(
        Kinds.REPLICATION_CONTROLLER,
        "web-2",
        it -> it.getMetadata().containsAnnotations("ballast.dev/rollout-hook-uid"));
    controllers.crash();
    cluster.delete(Kinds.POD, "web-2-hook-pre");
    controllers.start();
    assertThat(configs.awaitProgress("web", "ProgressDeadlineExceeded")).contains("was deleted");
    assertThat(cluster.pods().created()).isEqualTo(1);

    configs.oc("rollout", "retry", "dc/web").output();
    cluster.await(Kinds.POD, "web-2-hook-pre", Pod::ready);
    cluster.set(Kinds.POD, "web-2-hook-pre", "status.phase", "Succeeded");
    configs.awaitRevisions("web-1 Complete 0", "web-2 Complete 1");
  }

  @Test
  void anInvalidObjectIsRefusedOrReportedAndCostsNoPod() {
    run();
    configs.create(oneByOne(1));
    assertThatThrownBy(() -> cluster.set(DC, "web", "spec.strategy.type", "RollingUpdate"))
        .hasMessageContaining("spec.strategy.type");
    assertThatThrownBy(() -> cluster.set(DC, "web", "status.latestVersion", 0))
        .hasMessageContaining("cannot fall");

    cluster.set(DC, "web", "spec.selector.app", "other");
    assertThat(configs.awaitProgress("web", "InvalidSpec")).contains("spec.selector");
    cluster.set(DC, "web", "spec.selector.app", "web");

    cluster.set(DC, "web", "spec.template.spec.dnsPolicy", "Nonsense");
    assertThat(configs.awaitProgress("web", "ReplicationControllerCreateError"))
        .contains("dnsPolicy");
    cluster.set(DC, "web", "spec.replicas", 2);
    configs.awaitRevisions("web-1 Complete 2");
    assertThat(cluster.pods().deleted()).isZero();

    cluster.set(DC, "web", "spec.template.spec.dnsPolicy", "Default");
    configs.awaitRevisions("web-1 Complete 0", "web-2 Complete 2");
  }

  @Test
  void budgetsAutoscalersAndTheReplicasGuardWorkOnIt() {
    cluster.nodes().backdate(Duration.ofMinutes(10));
    cluster.run(
        new DeploymentConfigModule(),
        new ReplicaSetModule(),
        new DisruptionModule(),
        new HpaModule());
    configs.create(config("web", 1));
    cluster.create(Manifest.budget("web").with("spec.maxUnavailable", 1));
    cluster.create(
        Manifest.autoscaler("web", 3, 5)
            .with("spec.scaleTargetRef.apiVersion", DC.type().apiVersion())
            .with("spec.scaleTargetRef.kind", DC.type().kind()));
    cluster.await(
        Kinds.BUDGET,
        "web",
        it -> it.getStatus().getExpectedPods() == 3 && it.getStatus().getDisruptionsAllowed() == 1);

    lowerByManifest();
    cluster.await(DC, "web", it -> it.at("spec", "replicas").integer(0) == 3);
    cluster.awaitRollout(DC, "web");
    assertThat(cluster.pods().deleted()).isZero();
  }

  private void lowerByManifest() {
    cluster
        .writer()
        .as("helm")
        .patch(DC, cluster.key("web"), Patch.merge(Map.of("spec", Map.of("replicas", 1))));
  }
}
