package dev.ballast.it.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.apps.AppsModule;
import dev.ballast.support.Revision;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.TestCluster;
import dev.ballast.testkit.Webhook;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DaemonSetIT {
  private static final Kind<DaemonSet> SETS = Kinds.DAEMON_SET;

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Apps apps = new Apps(cluster);
  private Controllers controllers;

  @BeforeEach
  void runTheController() {
    controllers = cluster.controllers(new AppsModule()).only("daemonset").start();
  }

  @Test
  void eachNodeGetsOnePodThoughRepliesAreLostAndAHeartbeatCostsNothing() {
    cluster.network().stallWatches("pods");
    Fault lost = cluster.network().loseReply(Fault.first(4, it -> it.is("create", "pods")));
    cluster.create(apps.daemonSet("agent"));
    await().until(() -> cluster.pods().ready() == 3);
    cluster.network().dropWatches("pods");
    apps.awaitDaemons("agent", 3);
    assertThat(lost.hits()).isEqualTo(4);

    List<String> nodes = cluster.nodes().names();
    taint(nodes.get(0), "NoSchedule");
    taint(nodes.get(1), "NoExecute");
    String added = cluster.nodes().add(Map.of());
    cluster.await(
        SETS,
        "agent",
        set ->
            set.getStatus().getNumberMisscheduled() == 1
                && set.getStatus().getNumberAvailable() == 2);
    await()
        .untilAsserted(() ->
            assertThat(cluster.list(Kinds.POD))
                .extracting(Pod::node)
                .containsExactlyInAnyOrder(nodes.get(0), nodes.get(2), added));
    assertThat(cluster.pods().created()).isEqualTo(4);

    double before = Apps.reconciles(controllers, "daemonset");
    double updates = Apps.reconciles(controllers, "daemonset-node-updates");
    for (int n = 0; n < 10; n++) {
      cluster.set(Kinds.NODE, added, "status.capacity.pods", "" + n);
    }
    cluster
        .nodes()
        .patch(added, Map.of("metadata", Map.of("labels", Map.of("unrelated", "label"))));
    await().until(() -> Apps.reconciles(controllers, "daemonset-node-updates") > updates);
    assertThat(Apps.reconciles(controllers, "daemonset-node-updates")).isEqualTo(updates + 1);
    assertThat(before).isPositive();
    assertThat(Apps.reconciles(controllers, "daemonset"))
        .as("only what was still under way")
        .isLessThanOrEqualTo(before + 2);
  }

  @Test
  void youngPodsKeepServingAndADeadNodeIsNamedButNotPassed() {
    cluster.create(apps.daemonSet("agent").with("spec.minReadySeconds", 600));
    await().until(() -> cluster.pods().ready() == 3);
    cluster.await(SETS, "agent", set -> set.getStatus().getNumberReady() == 3);
    cluster.pods().reset();
    String dead = cluster.nodes().names().getFirst();
    cluster.nodes().heartbeats().silence(dead);
    cluster.set(
        Kinds.NODE,
        dead,
        "status.conditions",
        List.of(Map.of("type", "Ready", "status", "Unknown")));
    cluster.setImage(SETS, "agent", "app:2");

    apps.awaitEvent("agent", "RolloutHeld", dead, "the node is not ready");
    assertThat(apps.explain("ds/agent").lines().findFirst().orElseThrow())
        .contains("waits for node " + dead);
    assertThat(cluster.pods().deleted()).isOne();
    cluster.nodes().heartbeats().resume(dead);
    cluster.clock().advance(Duration.ofMinutes(11));
    apps.awaitDaemons("agent", 3);
    assertThat(cluster.pods().leastReady()).isEqualTo(2);
  }

  @Test
  void aSurgeLeavesNoNodeWithoutAndAnUndoRestartsNothing() {
    cluster.create(
        apps.daemonSet("agent")
            .with("spec.revisionHistoryLimit", 1)
            .with("spec.updateStrategy.rollingUpdate", Map.of("maxSurge", 1, "maxUnavailable", 0)));
    apps.awaitDaemons("agent", 3);
    cluster.pods().reset();
    cluster.kubectl("rollout", "restart", "ds/agent");
    apps.awaitDaemons("agent", 3);
    cluster.setImage(SETS, "agent", "rejected:3");
    apps.awaitEvent("agent", "FailedDaemonPod");
    cluster.kubectl("rollout", "undo", "ds/agent");
    apps.awaitDaemons("agent", 3);

    await()
        .untilAsserted(() ->
            assertThat(cluster.list(Revision.KIND))
                .extracting(Revision::number)
                .containsExactlyInAnyOrder(3L, 4L));
    assertThat(cluster.pods().leastReady()).isEqualTo(3);
    assertThat(cluster.pods().created()).isBetween(4, 10);
  }

  @Test
  void refusalsAndASelectorFromAdmissionAreReported() {
    Webhook webhook = cluster.webhook("pods").deny("no pods today");
    cluster.create(apps.daemonSet("agent"));
    apps.awaitEvent("agent", "FailedCreate", "no pods today");
    cluster.await(SETS, "agent", set -> set.getStatus().getNumberUnavailable() == 3);

    webhook.mutate(
        _ -> List.of(Map.of("op", "add", "path", "/spec/nodeSelector/team", "value", "a")));
    apps.awaitEvent("agent", "FailedPlacement", "team=a");
  }

  private void taint(String node, String effect) {
    cluster
        .nodes()
        .patch(
            node,
            Map.of("spec", Map.of("taints", List.of(Map.of("key", "reserved", "effect", effect)))));
  }
}
