package dev.ballast.it.autoscaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.deployment.DeploymentModule;
import dev.ballast.hpa.HpaModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Apps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ReplicasGuardIT {
  private static final Kind<V1Apps.Deployment> DEPLOYMENT = Kinds.DEPLOYMENT;

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final AtomicLong secondsSkipped = new AtomicLong();
  private final InstantSource clock = () -> Instant.now().plusSeconds(secondsSkipped.get());

  private Controllers controllers() {
    return cluster
        .controllers(new HpaModule(), new DeploymentModule(), new ReplicaSetModule())
        .clock(clock);
  }

  /** Four pods under an autoscaler of 2 to 9, which has no metrics and so leaves them alone. */
  private void autoscaled(Manifest workload, Kind<?> kind) {
    String name = cluster.create(workload).at("metadata", "name").text();
    cluster.create(
        Manifest.autoscaler(name, 2, 9)
            .with("spec.scaleTargetRef.apiVersion", kind.type().apiVersion())
            .with("spec.scaleTargetRef.kind", kind.type().kind()));
    cluster.await(Kinds.AUTOSCALER, name, it -> it.getStatus().getCurrentReplicas() == 4);
    cluster.awaitRollout(kind, name);
  }

  private void autoscaledDeployment() {
    autoscaled(Manifest.deployment("web", 4), DEPLOYMENT);
  }

  /** Sets or drops the count as Helm 3 does. */
  private void release(Kind<?> kind, String name, Integer replicas) {
    var spec = Collections.singletonMap("replicas", replicas);
    cluster.writer().as("helm").patch(kind, cluster.key(name), Patch.merge(Map.of("spec", spec)));
  }

  private int replicas(Kind<?> kind, String name) {
    return cluster.reader().scale(kind.type(), cluster.key(name)).replicas();
  }

  /** Hurries the controllers' clock, but on however slow a machine never to the end of a hold. */
  private void passTimeUntil(Callable<Boolean> condition) {
    long limit = secondsSkipped.get() + 8;
    await()
        .until(() -> {
          secondsSkipped.updateAndGet(skipped -> Math.min(limit, skipped + 2));
          return condition.call();
        });
  }

  private void awaitEvent(String name, String... parts) {
    await()
        .untilAsserted(() ->
            assertThat(cluster.events(name)).anySatisfy(it -> assertThat(it).contains(parts)));
  }

  @Test
  void aHelmReleaseCostsNoPodAndIsToldWhy(@TempDir Path chart) throws IOException {
    Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: web, version: 1.0.0}");
    Files.writeString(
        Files.createDirectory(chart.resolve("templates")).resolve("web.yaml"),
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 100%}}
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: "{{ .Values.image }}"}]}
        """);
    controllers().start();
    assertThat(
            cluster
                .client("helm", "install", "web", chart.toString(), "--set=image=app:1")
                .status())
        .isZero();
    cluster.create(Manifest.autoscaler("web", 5, 9));
    passTimeUntil(() -> cluster.pods().ready() == 5);
    cluster.pods().reset();

    assertThat(
            cluster.client("helm", "upgrade", "web", chart.toString(), "--set=image=app:2").err())
        .contains("conflict", "kube-controller-manager", ".spec.replicas");
    assertThat(
            cluster
                .client(
                    "helm",
                    "upgrade",
                    "web",
                    chart.toString(),
                    "--set=image=app:2",
                    "--force-conflicts")
                .status())
        .isZero();
    passTimeUntil(() -> replicas(DEPLOYMENT, "web") == 5);
    cluster.awaitRollout(DEPLOYMENT, "web");

    assertThat(cluster.pods().leastReady()).isEqualTo(5);
    awaitEvent(
        "web", "ReplicasOverridden", "helm lowered replicas from 5 to 2", "Leave replicas out");
  }

  @Test
  void everyKindKeepsItsPodsThroughAChangeMadeWhileBallastWasDown() {
    Map<String, Kind<?>> kinds =
        Map.of("web", DEPLOYMENT, "set", Kinds.REPLICA_SET, "old", Kinds.REPLICATION_CONTROLLER);
    Controllers controllers = controllers().start();
    autoscaledDeployment();
    autoscaled(Manifest.replicaSet("set", 4), Kinds.REPLICA_SET);
    autoscaled(Manifest.replicationController("old", 4), Kinds.REPLICATION_CONTROLLER);
    controllers.crash();

    kinds.forEach((name, kind) -> release(kind, name, null));
    controllers.start();

    kinds.forEach((name, kind) -> passTimeUntil(() -> replicas(kind, name) > 1));
    kinds.forEach((name, kind) -> assertThat(replicas(kind, name)).isEqualTo(4));
    assertThat(cluster.pods().deleted()).isZero();
  }

  @Test
  void aServerSideApplyThatDropsTheFieldIsNamed() {
    controllers().start();
    var gitops = cluster.writer().as("gitops");
    Json spec = Manifest.deployment("web", 4).json().at("spec");
    gitops.patch(DEPLOYMENT, cluster.key("web"), Patch.apply(Map.of("spec", spec)));
    cluster.create(Manifest.autoscaler("web", 1, 9));
    cluster.await(Kinds.AUTOSCALER, "web", it -> it.getStatus().getCurrentReplicas() == 4);
    cluster.awaitRollout(DEPLOYMENT, "web");

    gitops.patch(
        DEPLOYMENT, cluster.key("web"), Patch.apply(Map.of("spec", spec.with("replicas", null))));
    passTimeUntil(() -> replicas(DEPLOYMENT, "web") == 4);

    assertThat(cluster.pods().deleted()).isZero();
    awaitEvent("web", "ReplicasOverridden", "gitops lowered replicas from 4 to 1");
  }

  @Test
  void anOperatorIsObeyedEvenWhileAManifestIsHeldOrBelowTheMinimum() {
    controllers().flag("horizontal-pod-autoscaler-sync-period", "200ms").start();
    autoscaledDeployment();

    release(DEPLOYMENT, "web", 2);
    cluster.await(
        DEPLOYMENT,
        "web",
        it -> it.getStatus().getObservedGeneration() == it.getMetadata().getGeneration());
    assertThat(cluster.pods().deleted()).isZero();
    cluster.kubectl("patch", "deployment/web", "-p", "{\"spec\":{\"replicas\":3}}");
    await().until(() -> cluster.pods().alive() == 3);

    cluster.kubectl("scale", "deployment/web", "--replicas=1");
    await().until(() -> replicas(DEPLOYMENT, "web") == 2 && cluster.pods().alive() == 2);

    release(DEPLOYMENT, "web", 0);
    await().until(() -> cluster.pods().alive() == 0);
    assertThat(cluster.events("web")).noneMatch(it -> it.startsWith("ReplicasOverridden"));
  }

  @Test
  void aCountThatNobodyOwnsIsLoweredByItsAutoscalerAndByHand() {
    controllers().start();
    Json spec = Manifest.deployment("web", 1).json().at("spec").with("replicas", null);
    cluster
        .writer()
        .as("gitops")
        .patch(DEPLOYMENT, cluster.key("web"), Patch.apply(Map.of("spec", spec)));
    cluster.create(Manifest.autoscaler("web", 4, 9));
    await().until(() -> cluster.pods().ready() == 4);

    cluster.set(Kinds.AUTOSCALER, "web", "spec", Map.of("minReplicas", 1, "maxReplicas", 3));
    await().until(() -> cluster.pods().alive() == 3);
    cluster.kubectl("scale", "deployment/web", "--replicas=1");
    await().until(() -> cluster.pods().alive() == 1);

    assertThat(cluster.events("web")).noneMatch(it -> it.startsWith("Replicas"));
  }

  @Test
  void aReleaseThatAlsoDeletesTheAutoscalerEndsAtTheManifestsCount() {
    controllers().start();
    autoscaledDeployment();

    release(DEPLOYMENT, "web", 1);
    cluster.delete(Kinds.AUTOSCALER, "web");

    passTimeUntil(() -> cluster.pods().alive() == 1);
    assertThat(cluster.network().writes()).noneMatch(it -> it.is("update", "deployments/scale"));
  }

  @Test
  void aToolThatKeepsResettingTheCountCostsOneWriteEachTimeAndNoPod() {
    controllers().start();
    autoscaledDeployment();
    Instant began = clock.instant();

    for (int round = 0; round < 3; round++) {
      release(DEPLOYMENT, "web", 2);
      passTimeUntil(() -> replicas(DEPLOYMENT, "web") == 4);
    }
    cluster.delete(Kinds.AUTOSCALER, "web");
    cluster.awaitRollout(DEPLOYMENT, "web");

    assertThat(Duration.between(began, clock.instant()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(15));
    assertThat(cluster.network().writes())
        .filteredOn(it -> it.is("update", "deployments/scale") && it.code() == 200)
        .hasSize(3);
    assertThat(cluster.pods().deleted()).isZero();
  }

  @Test
  void aHoldThatCannotBeResolvedEndsAndSaysWhy() {
    controllers().start();
    autoscaledDeployment();
    Fault refusal = cluster.network().refuse(403, it -> it.is("update", "deployments/scale"));

    release(DEPLOYMENT, "web", 3);
    passTimeUntil(() -> refusal.hits() > 0);
    assertThat(cluster.pods().deleted()).isZero();
    secondsSkipped.addAndGet(30);

    await().until(() -> cluster.pods().alive() == 3);
    awaitEvent("web", "ReplicasHoldExpired", "could not be put back within 30s");
  }

  @Test
  void theFlagAndTheAnnotationEachTurnItOff() {
    Controllers controllers = controllers().flag("replicas-guard", "false").start();
    autoscaledDeployment();
    release(DEPLOYMENT, "web", 3);
    await().until(() -> cluster.pods().alive() == 3);
    controllers.stop();

    cluster.kubectl("annotate", "hpa/web", "ballast.dev/replicas-guard=false");
    release(DEPLOYMENT, "web", 2);
    controllers().start();
    await().until(() -> cluster.pods().alive() == 2);
  }
}
