package dev.ballast.it.autoscaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.cluster.MetricsApi;
import dev.ballast.cluster.Readings;
import dev.ballast.hpa.HpaModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AutoscalerIT {
  private static final String PERIOD = "horizontal-pod-autoscaler-sync-period";

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private Readings readings;

  @BeforeEach
  void podsHaveLongBeenRunning() {
    cluster.nodes().backdate(Duration.ofMinutes(10));
    readings = cluster.metrics(cluster.namespace());
  }

  private Controllers run(String period) {
    return cluster
        .controllers(new HpaModule(), new ReplicaSetModule())
        .flag(PERIOD, period)
        .flag("horizontal-pod-autoscaler-downscale-stabilization", "0s")
        .start();
  }

  private static Manifest autoscaler(String name) {
    return Manifest.autoscaler(name, 1, 6).with("spec.scaleTargetRef.kind", "ReplicaSet");
  }

  private static Manifest autoscaler(String name, String metric) {
    return autoscaler(name).with("spec.metrics", List.of(Json.parse(metric.replace('\'', '"'))));
  }

  private static Manifest byQueue(String name) {
    return autoscaler(
        name,
        "{'type':'External','external':{'metric':{'name':'Queue','selector':{'matchLabels':{'topic':'orders'}}},'target':{'type':'AverageValue','averageValue':'10'}}}");
  }

  private void running(String name, int replicas) {
    cluster.create(Manifest.replicaSet(name, replicas));
    cluster.awaitRollout(Kinds.REPLICA_SET, name);
  }

  private void awaitSize(String name, int replicas) {
    cluster.await(Kinds.REPLICA_SET, name, it -> it.getSpec().getReplicas() == replicas);
  }

  private void awaitCondition(String name, String reason, String message) {
    cluster.await(
        Kinds.AUTOSCALER,
        name,
        it ->
            it.getStatus().getConditionsList().stream()
                .anyMatch(c -> c.getReason().equals(reason) && c.getMessage().contains(message)));
  }

  @Test
  void itFollowsLoadUpAndDownWithoutReadingACachedTargetsScale() {
    run("300ms");
    running("web", 2);
    readings.cpu("50m");
    cluster.create(autoscaler("web"));
    awaitCondition("web", "ValidMetricFound", "cpu");
    assertThat(cluster.network().requests()).noneMatch(it -> it.is("get", "replicasets/scale"));

    readings.cpu("400m");
    awaitSize("web", 6);
    awaitCondition("web", "TooManyReplicas", "maxReplicas");
    readings.cpu("1m");
    awaitSize("web", 1);

    assertThat(
            ReplicasAuthor.of(cluster.get(Kinds.REPLICA_SET, "web").getMetadata())
                .orElseThrow()
                .manager())
        .isEqualTo("kube-controller-manager");
    await()
        .untilAsserted(() ->
            assertThat(cluster.events("web"))
                .anyMatch(it -> it.contains("New size: 4; reason: cpu")));
  }

  @Test
  void eachSourceScalesANewAutoscalerAtOnce() {
    run("1h");
    readings.resource("memory", _ -> "3Mi");
    readings.podMetric("sessions", _ -> "30");
    readings.objectMetric("latency", "300m");
    readings.externalMetric("queue", "12", "18");
    String object =
        "{'type':'Object','object':{'describedObject':{'apiVersion':'%s','kind':'%s','name':'main'},'metric':{'name':'latency'},'target':{'type':'Value','value':'100m'}}}";
    var autoscalers =
        List.of(
            autoscaler(
                "container",
                "{'type':'ContainerResource','containerResource':{'name':'memory','container':'app','target':{'type':'AverageValue','averageValue':'1Mi'}}}"),
            autoscaler(
                "pods",
                "{'type':'Pods','pods':{'metric':{'name':'sessions'},'target':{'type':'AverageValue','averageValue':'10'}}}"),
            autoscaler("object", object.formatted("networking.k8s.io/v1", "Ingress")),
            autoscaler("namespace", object.formatted("v1", "Namespace")),
            byQueue("external"));
    var names = List.of("container", "pods", "object", "namespace", "external");
    names.forEach(name -> running(name, 1));

    autoscalers.forEach(cluster::create);

    names.forEach(name -> awaitSize(name, 3));
    assertThat(cluster.network().requests().stream().map(it -> it.uri().toString()))
        .anyMatch(it -> it.endsWith("/ingresses.networking.k8s.io/main/latency"))
        .anyMatch(it -> it.endsWith(cluster.namespace() + "/metrics/latency"))
        .anyMatch(it -> it.endsWith("/pods/*/sessions?labelSelector=app%3Dpods"))
        .anyMatch(it -> it.endsWith("/queue?labelSelector=topic%3Dorders"));
  }

  @Test
  void afterScalingOnlyAnEditMakesItActBeforeThePeriodEnds() {
    run("1h");
    running("web", 1);
    readings.externalMetric("queue", "60");

    cluster.create(byQueue("web"));
    awaitCondition("web", "SucceededRescale", "4");
    cluster.awaitRollout(Kinds.REPLICA_SET, "web");
    assertThat(readings.queries()).isEqualTo(1);

    cluster.set(Kinds.AUTOSCALER, "web", "spec.maxReplicas", 5);
    awaitSize("web", 5);
  }

  @Test
  void anyKindWithAScaleIsATargetAndAnAbsentOneIsReported() {
    run("300ms");
    readings.externalMetric("queue", "30");
    cluster.create(byQueue("db").with("spec.scaleTargetRef.kind", "StatefulSet"));
    awaitCondition("db", "FailedGetScale", "not found");

    cluster.create(Manifest.workload(Kinds.STATEFUL_SET.type(), "db", 1));

    cluster.await(Kinds.STATEFUL_SET, "db", it -> it.getSpec().getReplicas() == 3);
  }

  @Test
  void badMetricsNeverScaleDownAndTheConditionSaysWhy() {
    run("200ms");
    running("web", 3);
    cluster.create(autoscaler("web"));
    awaitCondition("web", "FailedGetResourceMetric", "missing");

    readings.cpu("plenty");
    awaitCondition("web", "FailedGetResourceMetric", "malformed");
    readings.age(Duration.ofMinutes(6));
    readings.cpu("1m");
    awaitCondition("web", "FailedGetResourceMetric", "stale");
    readings.fail(MetricsApi.Group.RESOURCE, 500);
    awaitCondition("web", "FailedGetResourceMetric", "the metrics adapter is failing");
    assertThat(cluster.pods().deleted()).isZero();

    readings.age(Duration.ZERO);
    readings.heal();
    awaitSize("web", 1);
  }

  @Test
  void podsThatCannotBeListedHoldAScaleDownOnlyWhileThatLasts() {
    run("200ms");
    readings.cpu("50m");
    running("web", 3);
    cluster.create(autoscaler("web"));
    awaitCondition("web", "ValidMetricFound", "");
    Fault lists =
        cluster
            .network()
            .refuse(500, it -> it.is("list", "pods") && it.uri().getPath().startsWith("/api/"));
    await()
        .until(() -> {
          cluster.network().expireWatches("pods");
          return cluster.events("web").stream().anyMatch(it -> it.contains("FailedListPods"));
        });

    readings.cpu("1m");
    awaitCondition("web", "FailedListPods", "pods cannot be read");
    assertThat(cluster.pods().deleted()).isZero();

    lists.end();
    awaitSize("web", 1);
  }

  @Test
  void aHangingAdapterHoldsNoWorker() {
    cluster
        .controllers(new HpaModule(), new ReplicaSetModule())
        .flag(PERIOD, "1h")
        .flag("concurrent-horizontal-pod-autoscaler-syncs", "1")
        .start();
    readings.delay(MetricsApi.Group.EXTERNAL, Duration.ofMinutes(2));
    readings.cpu("100m");
    running("stuck", 1);
    running("web", 1);
    cluster.create(byQueue("stuck"));
    await().until(() -> readings.queries() == 1);

    cluster.create(autoscaler("web"));

    awaitSize("web", 2);
    assertThat(cluster.get(Kinds.AUTOSCALER, "stuck").getStatus().getConditionsList()).isEmpty();
  }

  @Test
  void twoAutoscalersOnOnePodBothStop() {
    run("200ms");
    running("web", 2);
    readings.cpu("50m");
    cluster.create(autoscaler("web"));
    cluster.create(autoscaler("twin").with("spec.scaleTargetRef.name", "web"));
    awaitCondition("web", "AmbiguousSelector", "twin");
    awaitCondition("twin", "AmbiguousSelector", "web");

    cluster.delete(Kinds.AUTOSCALER, "twin");
    awaitCondition("web", "ValidMetricFound", "");
  }

  @Test
  void finishedPodsDoNotPinItAndAnotherWorkloadsPodsCountAndAreNamed() {
    run("200ms");
    running("web", 1);
    cluster.set(
        Kinds.POD,
        cluster.list(Kinds.POD).getFirst().metadata().name(),
        "status.phase",
        "Succeeded");
    var labels = Map.of("app", "web", "role", "backend");
    cluster.create(
        Manifest.replicaSet("backend", 1)
            .with("spec.selector.matchLabels", labels)
            .with("spec.template.metadata.labels", labels));
    await()
        .until(() ->
            cluster.list(Kinds.POD).stream().filter(it -> it.isActive() && it.ready()).count()
                == 2);
    String finished =
        cluster.list(Kinds.POD).stream()
            .filter(Pod::isFinished)
            .findFirst()
            .orElseThrow()
            .metadata()
            .name();
    // As a missing pod, the finished one would bring the ratio down to 1.
    readings.resource("cpu", pod -> pod.name().equals(finished) ? null : "75m");

    cluster.create(autoscaler("web").with("spec.scaleTargetRef.kind", "replicaset"));

    await()
        .untilAsserted(() ->
            assertThat(cluster.events("web"))
                .anyMatch(it -> it.contains("New size: 3"))
                .anyMatch(it -> it.startsWith("ForeignPods") && it.contains("ReplicaSet/backend")));
  }

  @Test
  void aNewLeaderSharesOneQueryForANamespaceAndWritesNothing() {
    List<String> names = List.of("a", "b", "c");
    Controllers controllers = run("300ms");
    readings.cpu("0");
    for (String name : names) {
      running(name, 1);
      cluster.create(autoscaler(name));
    }
    names.forEach(name -> awaitCondition(name, "TooFewReplicas", ""));
    controllers.stop();
    cluster.network().forget();
    int before = readings.queries();

    cluster.controllers(new HpaModule()).flag(PERIOD, "300ms").start();
    await().until(() -> readings.queries() >= before + 4);

    assertThat(cluster.network().writes()).isEmpty();
    assertThat(
            cluster.network().requests().stream()
                .map(it -> it.uri().toString())
                .filter(it -> it.contains("metrics.k8s.io/v1beta1/namespaces")))
        .isNotEmpty()
        .allMatch(it -> it.endsWith("/pods"));
  }
}
