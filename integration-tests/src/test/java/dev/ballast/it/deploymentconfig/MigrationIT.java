package dev.ballast.it.deploymentconfig;

import static dev.ballast.it.deploymentconfig.Configs.DC;
import static dev.ballast.it.deploymentconfig.Configs.config;
import static dev.ballast.it.deploymentconfig.Configs.hook;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.deployment.DeploymentModule;
import dev.ballast.deploymentconfig.DeploymentConfigModule;
import dev.ballast.housekeeping.HousekeepingModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Outcome;
import dev.ballast.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MigrationIT {
  private static final Kind<Json> DEPLOYMENT = Kind.json(Kinds.DEPLOYMENT.type());
  private static final Kind<Json> SERVICE =
      Kind.json(new ResourceType("", "v1", "Service", "services", true));

  /** What migrating one pod and an autoscaler takes. A conflict only adds to it. */
  private static final int WRITES = 12;

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Configs configs = new Configs(cluster);

  private void autoscale(String name) {
    cluster.create(
        Manifest.autoscaler(name, 1, 5)
            .with("spec.scaleTargetRef.apiVersion", DC.type().apiVersion())
            .with("spec.scaleTargetRef.kind", DC.type().kind()));
  }

  private void assertMigrated(String name) {
    cluster.awaitRollout(DEPLOYMENT, name);
    Json deployment = cluster.get(DEPLOYMENT, name);
    assertThat(deployment.at("spec", "paused").isTrue()).isFalse();
    assertThat(deployment.at("metadata", "labels").toString()).doesNotContain("ballast.dev");
    assertThat(cluster.get(Kinds.AUTOSCALER, name).getSpec().getScaleTargetRef().getKind())
        .isEqualTo("Deployment");
    assertThat(cluster.find(DC, name)).isEmpty();
    assertThat(configs.revisions()).noneMatch(it -> it.startsWith(name + "-"));
    assertThat(cluster.pods().created()).isZero();
    assertThat(cluster.pods().deleted()).isZero();
  }

  /** There is no garbage collector here, so the command does its part too: the longest path. */
  @Test
  void aMigrationKilledAfterAnyWriteResumesAndRestartsNoPod() throws Exception {
    cluster.run(new DeploymentConfigModule(), new ReplicaSetModule(), new DeploymentModule());
    List<String> names = IntStream.rangeClosed(1, WRITES).mapToObj(n -> "app" + n).toList();
    configs.create(names.stream().map(name -> config(name, 1)).toArray(Manifest[]::new));
    names.forEach(this::autoscale);

    List<Future<Integer>> firstRuns = new ArrayList<>();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (String name : names) {
        firstRuns.add(
            threads.submit(() -> {
              Outcome first =
                  DcSession.killedAfter(names.indexOf(name) + 1, cluster, "migrate", name);
              DcSession.run(cluster, "migrate", name).output();
              return first.status();
            }));
      }
    }

    for (Future<Integer> run : firstRuns) {
      assertThat(run.get()).isEqualTo(DcSession.KILLED);
    }
    names.forEach(this::assertMigrated);
  }

  @Test
  void refusalsComeBeforeAnyWriteAndATrackedObjectNeedsConsent() {
    cluster
        .controllers(
            new DeploymentConfigModule(),
            new ReplicaSetModule(),
            new DeploymentModule(),
            new HousekeepingModule())
        .only(
            "deploymentconfig",
            "replicationcontroller",
            "replicaset",
            "deployment",
            "garbagecollector")
        .start();
    configs.create(
        config("web", 2)
            .with("spec.strategy.type", "Recreate")
            .with("spec.template.metadata.labels.deployment", "mine")
            .with("spec.selector.deployment", "mine")
            .annotated("meta.helm.sh/release-name", "shop"),
        config("hooked", 0).with("spec.strategy.rollingParams.pre", hook("Abort", "true")));
    autoscale("web");
    cluster.create(
        Manifest.of(SERVICE.type(), "pinned")
            .with("spec.clusterIP", "None")
            .with("spec.selector.deployment", "web-1"));

    Outcome refused = DcSession.run(cluster, "migrate", "--all");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err())
        .contains("pre hook", "Service pinned", "tracked by Helm", "--sync-suspended");
    cluster.delete(SERVICE, "pinned");
    String manifest =
        DcSession.run(cluster, "migrate", "web", "--sync-suspended", "--dry-run").output();
    assertThat(manifest)
        .contains("kind: Deployment\n")
        .doesNotContain("helm", "paused", "ballast.dev");
    assertThat(cluster.list(DEPLOYMENT)).isEmpty();
    assertThat(cluster.list(DC))
        .hasSize(2)
        .noneMatch(it -> it.at("spec", "paused").exists() || Metadata.of(it).isDeleting());

    Outcome migrated = DcSession.run(cluster, "migrate", "--all", "--sync-suspended");
    assertThat(migrated.status()).as("hooked is still refused").isEqualTo(1);
    assertThat(migrated.out()).as(migrated.err()).isEqualTo(manifest);
    cluster.apply(manifest);
    assertMigrated("web");
  }

  @Test
  void aClusterIsListedAndItsTriggersAndAutoscalersFollow() {
    var vertical =
        new ResourceType(
            "autoscaling.k8s.io", "v1", "VerticalPodAutoscaler", "verticalpodautoscalers", true);
    var keda = new ResourceType("keda.sh", "v1alpha1", "ScaledObject", "scaledobjects", true);
    cluster.run(new DeploymentConfigModule(), new ReplicaSetModule(), new DeploymentModule());
    configs.create(triggered("stays"), triggered("leaves"));
    Map<ResourceType, String> targets = Map.of(vertical, "targetRef", keda, "scaleTargetRef");
    targets.forEach(this::installAndTarget);
    String elsewhere = cluster.newNamespace();
    cluster.create(config("idle", 0).with("spec.test", true).in(elsewhere));
    String here = "namespace " + cluster.namespace() + ": deploymentconfig/";

    Outcome inventory =
        DcSession.run(
            cluster, "migrate", "-A", "--dry-run", "--pin-images", "--image=leaves:prod=app:2");
    assertThat(inventory.status()).isEqualTo(1);
    assertThat(inventory.err())
        .contains(
            "no trigger has resolved stays:prod",
            "refused       " + here + "stays",
            "needs a look  " + here + "leaves",
            "refused       namespace " + elsewhere + ": deploymentconfig/idle");
    assertThat(cluster.list(DEPLOYMENT)).isEmpty();

    DcSession.run(cluster, "migrate", "stays", "--image-triggers", "--keep-rollback").output();
    cluster.awaitRollout(DEPLOYMENT, "stays");
    assertThat(cluster.get(DEPLOYMENT, "stays").at("metadata", "annotations").texts())
        .containsKeys("image.openshift.io/triggers", "ballast.dev/rollback-on-failure");
    targets.forEach((type, field) ->
        assertThat(cluster.get(Kind.json(type), "stays").at("spec", field, "kind").text())
            .isEqualTo("Deployment"));
    assertThat(cluster.pods().created()).isZero();

    // The image survives an interruption, and its rollout starts only after the handover.
    assertThat(
            DcSession.killedAfter(4, cluster, "migrate", "leaves", "--image=leaves:prod=app:2")
                .status())
        .isEqualTo(DcSession.KILLED);
    DcSession.run(cluster, "migrate", "leaves").output();
    cluster.awaitRollout(DEPLOYMENT, "leaves");
    assertThat(cluster.get(DEPLOYMENT, "leaves").toString())
        .contains("\"image\":\"app:2\"")
        .doesNotContain("ballast.dev");
    assertThat(cluster.pods().leastReady()).isEqualTo(2);
  }

  private static Manifest triggered(String name) {
    var from = Map.of("kind", "ImageStreamTag", "name", name + ":prod");
    var params = Map.of("automatic", true, "containerNames", List.of("app"), "from", from);
    return config(name, 1)
        .with(
            "spec.triggers",
            List.of(
                Map.of("type", "ConfigChange"),
                Map.of("type", "ImageChange", "imageChangeParams", params)));
  }

  private void installAndTarget(ResourceType type, String field) {
    String name = type.plural() + "." + type.group();
    cluster.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %s, annotations: {api-approved.kubernetes.io: unapproved}}
        spec:
          group: %s
          scope: Namespaced
          names: {kind: %s, plural: %s}
          versions:
          - name: %s
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
        """
            .formatted(name, type.group(), type.kind(), type.plural(), type.version()));
    cluster.afterwards(() -> cluster.kubectl("delete", "crd", name));
    Manifest autoscaler =
        Manifest.of(type, "stays")
            .with("spec." + field, Map.of("kind", DC.type().kind(), "name", "stays"));
    await().ignoreExceptions().until(() -> cluster.create(autoscaler).exists());
  }
}
