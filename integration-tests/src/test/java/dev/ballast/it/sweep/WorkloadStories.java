package dev.ballast.it.sweep;

import static dev.ballast.it.sweep.Story.activePods;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Rollouts and scaling. */
final class WorkloadStories {
  private static final Kind<Json> CONFIG =
      Kind.json(
          new ResourceType(
              "apps.openshift.io", "v1", "DeploymentConfig", "deploymentconfigs", true));

  private WorkloadStories() {}

  static List<Story> all() {
    return List.of(
        replicaSet(),
        replicationController(),
        rollingUpdate(),
        recreateAndGoBack(),
        deploymentConfig(),
        statefulSet(),
        daemonSet(),
        budget(),
        autoscaler());
  }

  private static Story replicaSet() {
    return Story.of("replicaset", "replicaset")
        .given((run, _) -> run.create(Manifest.pod("orphan", "web")))
        .tells(sweep ->
            sweep
                .step(run -> run.create(Manifest.replicaSet("web", 3)))
                .step(run -> run.delete(Kinds.POD, "orphan"))
                .step(run -> run.set(Kinds.REPLICA_SET, "web", "spec.replicas", 1))
                .invariant(atMost(3))
                .atTheEnd(running(1, "app:1")));
  }

  private static Story replicationController() {
    return Story.of("replicationcontroller", "replicationcontroller")
        .tells(sweep ->
            sweep
                .step(run -> run.create(Manifest.replicationController("web", 2)))
                .step(run -> run.set(Kinds.REPLICATION_CONTROLLER, "web", "spec.replicas", 1))
                .invariant(atMost(2))
                .atTheEnd(running(1, "app:1")));
  }

  private static Story rollingUpdate() {
    return Story.of("rolling-update", "deployment", "replicaset")
        .tells(sweep ->
            sweep
                .step(run -> run.create(Manifest.deployment("web", 2).rolling(1, 0)))
                .step(run -> run.setImage(Kinds.DEPLOYMENT, "web", "app:2"))
                .invariant(atMost(3))
                .invariant(readyThroughTheRollout(2))
                .atTheEnd(running(2, "app:2")));
  }

  private static Story recreateAndGoBack() {
    return Story.of("recreate", "deployment", "replicaset")
        .tells(sweep ->
            sweep
                .step(run ->
                    run.create(
                        Manifest.deployment("web", 1).with("spec.strategy.type", "Recreate")))
                .step(run -> run.setImage(Kinds.DEPLOYMENT, "web", "app:2"))
                .step(run -> run.setImage(Kinds.DEPLOYMENT, "web", "app:1"))
                .invariant(run -> assertThat(run.list(Kinds.POD)).hasSizeLessThan(2))
                .atTheEnd(running(1, "app:1")));
  }

  private static Story deploymentConfig() {
    var hook = Map.of("failurePolicy", "Abort", "execNewPod", Map.of("command", List.of("true")));
    Manifest config =
        Manifest.workload(CONFIG.type(), "web", 1)
            .with("spec.selector", Map.of("app", "web"))
            .with(
                "spec.strategy.rollingParams",
                Map.of("maxSurge", 1, "maxUnavailable", 0, "pre", hook));
    return Story.of("deploymentconfig", "deploymentconfig", "replicationcontroller")
        .tells(sweep ->
            sweep
                .step(run -> run.create(config))
                .step(run -> run.setImage(CONFIG, "web", "app:2"))
                // A copy of the config as it was read, with its version.
                .ignoring("(?<=encoded-deployment-config = ).*")
                // A hook gets the time that its rollout has left.
                .ignoring("(?<=activeDeadlineSeconds = ).*")
                .invariant(atMost(2))
                .atTheEnd(running(1, "app:2")));
  }

  private static Story statefulSet() {
    var claim =
        Map.of(
            "metadata",
            Map.of("name", "data"),
            "spec",
            Map.of(
                "accessModes",
                List.of("ReadWriteOnce"),
                "resources",
                Map.of("requests", Map.of("storage", "1Gi"))));
    Manifest set =
        Manifest.workload(Kinds.STATEFUL_SET.type(), "web", 2)
            .with("spec.volumeClaimTemplates", List.of(claim))
            .with("spec.persistentVolumeClaimRetentionPolicy.whenScaled", "Delete");
    return Story.of("statefulset", "statefulset")
        .tells(sweep ->
            sweep
                .step(run -> run.create(set))
                .step(run -> run.setImage(Kinds.STATEFUL_SET, "web", "app:2"))
                .step(run -> run.set(Kinds.STATEFUL_SET, "web", "spec.replicas", 1))
                .invariant(readyThroughTheRollout(1))
                .atTheEnd(running(1, "app:2")));
  }

  private static Story daemonSet() {
    return Story.of("daemonset", "daemonset")
        .tells(sweep ->
            sweep
                .step(run ->
                    run.create(
                        Manifest.workload(Kinds.DAEMON_SET.type(), "web", 0)
                            .with("spec.replicas", null)
                            .with(
                                "spec.template.spec.nodeSelector",
                                Map.of("ballast.dev/simulated-pool", run.namespace()))))
                .step(run -> run.setImage(Kinds.DAEMON_SET, "web", "app:2"))
                // The template names the run's own nodes, so its hash is the run's own too.
                .ignoring("(?<=web-|hash = )\\w{6,10}\\b")
                .invariant(atMost(3))
                .invariant(readyThroughTheRollout(2))
                .atTheEnd(running(3, "app:2")));
  }

  private static Story budget() {
    return Story.of("budget", "disruption", "replicaset")
        .tells(sweep ->
            sweep
                .step(run -> run.create(Manifest.replicaSet("web", 2)))
                .step(run -> run.create(Manifest.budget("web").with("spec.maxUnavailable", 1)))
                .step(WorkloadStories::evictOne)
                .atTheEnd(run ->
                    assertThat(run.get(Kinds.BUDGET, "web").getStatus().getDisruptionsAllowed())
                        .isOne()));
  }

  private static Story autoscaler() {
    return Story.of("autoscaler", "horizontal-pod-autoscaler", "replicaset")
        .given((run, _) -> {
          run.nodes().backdate(Duration.ofMinutes(10));
          run.metrics(run.namespace()).cpu("200m");
        })
        .tells(sweep ->
            sweep
                .step(run -> run.create(Manifest.replicaSet("web", 1)))
                .step(run ->
                    run.create(
                        Manifest.autoscaler("web", 1, 2)
                            .with("spec.scaleTargetRef.kind", "ReplicaSet")))
                .settlingFor(Duration.ofSeconds(25))
                // As with the stock manager, nothing but the status that follows a scale records
                // its time.
                .ignoring("status.lastScaleTime = .*")
                .invariant(atMost(2))
                .atTheEnd(running(2, "app:1")));
  }

  private static void evictOne(TestCluster run) {
    Key pod = activePods(run).getFirst().metadata().key();
    Json eviction =
        Json.of(
            Map.of(
                "apiVersion",
                "policy/v1",
                "kind",
                "Eviction",
                "metadata",
                Map.of("name", pod.name())));
    run.writer().createOn(Kinds.POD.type(), pod, "eviction", eviction);
  }

  private static Consumer<TestCluster> atMost(int pods) {
    return run -> assertThat(alive(run)).hasSizeLessThanOrEqualTo(pods);
  }

  /** While two images run. */
  private static Consumer<TestCluster> readyThroughTheRollout(int least) {
    return run -> {
      List<Json> pods = alive(run);
      if (pods.stream().map(WorkloadStories::imageOf).distinct().count() > 1) {
        assertThat(pods).filteredOn(WorkloadStories::isRunning).hasSizeGreaterThanOrEqualTo(least);
      }
    };
  }

  private static Consumer<TestCluster> running(int pods, String image) {
    return run ->
        assertThat(alive(run))
            .hasSize(pods)
            .allMatch(it -> isRunning(it) && imageOf(it).equals(image));
  }

  /** Hook pods are left out, as they lack the label. */
  private static List<Json> alive(TestCluster run) {
    return run
        .list(Kind.json(Kinds.POD.type()).labelled(Selector.of(Map.of("app", "web"))))
        .stream()
        .filter(pod -> !Metadata.of(pod).isDeleting())
        .toList();
  }

  private static boolean isRunning(Json pod) {
    return pod.at("status", "phase").text().equals("Running");
  }

  private static String imageOf(Json pod) {
    return pod.at("spec", "containers").list().getFirst().at("image").text();
  }
}
