package dev.ballast.it.nodes;

import static dev.ballast.it.nodes.Fleet.UNREACHABLE;
import static dev.ballast.it.nodes.Fleet.tolerating;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.NodeView;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NodeLifecycleIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private Fleet fleet;

  @BeforeEach
  void nodes() {
    fleet = new Fleet(cluster);
  }

  private void silence(String... nodes) {
    Stream.of(nodes).forEach(cluster.nodes().heartbeats()::silence);
  }

  private void report(String node, String status) {
    cluster.set(
        Kinds.NODE,
        node,
        "status.conditions",
        List.of(Map.of("type", "Ready", "status", status, "lastHeartbeatTime", Instant.now())));
  }

  private void setReady(String pod) {
    cluster.set(
        Kinds.POD, pod, "status.conditions", List.of(Map.of("type", "Ready", "status", "True")));
  }

  @Test
  void behindAStalledLeaseWatchOnlyTheDeadNodeIsMarkedAndEmptied() {
    fleet.run("lost", fleet.a, tolerating(UNREACHABLE, 60));
    fleet.run("daemon", fleet.a, Map.of("operator", "Exists"));
    fleet.run("live", fleet.b);
    Controllers controllers =
        fleet.controllers("nodelifecycle", "taint-eviction-controller").start();
    cluster.await(
        NodeView.KIND, fleet.a, it -> it.metadata().labels().containsKey("beta.kubernetes.io/os"));
    cluster.network().stallWatches("leases");

    silence(fleet.a);
    fleet.tickUntil(() -> fleet.isEvicted("lost"));

    assertThat(fleet.taints(fleet.a))
        .containsExactly("unreachable:NoSchedule", "unreachable:NoExecute");
    assertThat(cluster.get(Kinds.NODE, fleet.a).getStatus().getConditionsList())
        .hasSize(4)
        .allMatch(it ->
            it.getStatus().equals("Unknown")
                && it.getReason().equals("NodeStatusUnknown")
                && it.getLastHeartbeatTime().getSeconds() > 0);
    await().until(() -> !fleet.isReady("daemon"));
    assertThat(
            fleet.node(fleet.b).isReady() && fleet.node(fleet.c).isReady() && fleet.isReady("live"))
        .isTrue();
    assertThat(controllers.metrics())
        .contains("node_collector_evictions_total{zone=\":\0:" + cluster.namespace() + "\"} 1.0");
    assertThat(fleet.explain(fleet.a).verdict())
        .startsWith("Its kubelet has stopped reporting, and pods");

    cluster.nodes().heartbeats().resume(fleet.a);
    await().until(() -> fleet.taints(fleet.a).isEmpty());
    assertThat(fleet.isReady("daemon")).as("only its kubelet makes it ready").isFalse();
    assertThat(cluster.network().requests()).noneMatch(it -> it.code() == 403);
  }

  @Test
  void whileLeasesCannotBeReadNothingIsMarkedAndThenEveryNodeGetsAWholeGracePeriod() {
    fleet.controllers("nodelifecycle").start();
    Fault outage = cluster.network().refuse(500, it -> it.is("list", "leases"));
    silence(fleet.a, fleet.b, fleet.c);
    fleet.tickUntil(() -> outage.hits() >= 8);

    outage.end();
    fleet.tick(3);
    assertThat(cluster.network().writes()).noneMatch(it -> it.resource().equals("nodes/status"));

    Stream.of(fleet.b, fleet.c).forEach(cluster.nodes().heartbeats()::resume);
    fleet.tickUntil(() -> fleet.node(fleet.a).isUnknown());
    assertThat(fleet.node(fleet.b).isReady()).isTrue();
  }

  @Test
  void noPodIsReadyOnAnUnknownNodeUntilItsKubeletIsHeard() {
    fleet.run("web", fleet.a);
    Controllers controllers = fleet.controllers("nodelifecycle").start();
    report(fleet.a, "False");
    fleet.tickUntil(() -> fleet.taints(fleet.a).contains("not-ready:NoExecute"));
    assertThat(fleet.isReady("web")).as("its kubelet is still in charge").isTrue();
    silence(fleet.a);
    fleet.tickUntil(
        () -> !fleet.isReady("web") && fleet.taints(fleet.a).contains("unreachable:NoExecute"));
    List<NodeTaint> taints = fleet.node(fleet.a).taints();

    controllers.crash();
    setReady("web");
    controllers.start();
    await().until(() -> !fleet.isReady("web"));
    assertThat(fleet.node(fleet.a).taints()).as("a restart leaves the taints").isEqualTo(taints);

    // The kubelet is back and reports its pod before its node, and the watch hides its Lease.
    cluster.network().stallWatches("leases");
    cluster
        .local()
        .api()
        .patch(
            "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/" + fleet.a,
            Map.of("spec", Map.of("renewTime", "2099-01-01T00:00:00.000000Z")));
    cluster.clock().advance(Duration.ofSeconds(1));
    cluster.network().forget();
    setReady("web");
    await()
        .until(() ->
            cluster.network().requests().stream()
                .anyMatch(it -> it.is("get", "nodes") && it.code() == 200));
    fleet.tick(2);
    assertThat(fleet.isReady("web")).isTrue();

    fleet.tickUntil(() -> !fleet.isReady("web"));
  }

  @Test
  void whenEveryNodeIsLostTheNoExecuteTaintsAreWithdrawn() {
    fleet.controllers("nodelifecycle").start();
    silence(fleet.a);
    fleet.tickUntil(() -> fleet.taints(fleet.a).contains("unreachable:NoExecute"));

    silence(fleet.b, fleet.c);

    fleet.tickUntil(() ->
        Stream.of(fleet.a, fleet.b, fleet.c)
            .allMatch(it -> fleet.taints(it).equals(List.of("unreachable:NoSchedule"))));
    assertThat(fleet.explain(fleet.b).advice())
        .contains("No node is ready, so eviction is off until one is.");
  }

  @Test
  void aWriteThatHangsHoldsUpNoOtherNode() {
    fleet.controllers("nodelifecycle").start();
    Fault webhook =
        cluster
            .network()
            .delay(
                Duration.ofSeconds(30),
                it -> it.is("patch", "nodes/status") && it.name().equals(fleet.a));
    silence(fleet.a);
    fleet.tickUntil(() -> webhook.hits() > 0);

    silence(fleet.b);

    fleet.tickUntil(() -> fleet.taints(fleet.b).contains("unreachable:NoExecute"));
    assertThat(fleet.node(fleet.a).isReady()).isTrue();
  }

  @Test
  void aJumpOfTheClockMarksNoNode() {
    Controllers controllers = fleet.controllers("nodelifecycle").start();
    await().until(() -> controllers.metrics().contains("node_collector_zone_size{"));
    silence(fleet.a);

    cluster.clock().advance(Duration.ofHours(1));
    fleet.tick(3);

    assertThat(fleet.node(fleet.a).isReady()).isTrue();
    fleet.tickUntil(() -> fleet.node(fleet.a).isUnknown());
  }

  @Test
  void markingStopsWhenTheNodeIsBack() {
    fleet.run("web", fleet.a);
    fleet.controllers("nodelifecycle").start();
    Fault refusal = cluster.network().refuse(403, it -> it.is("patch", "pods/status"));
    silence(fleet.a);
    fleet.tickUntil(() -> refusal.hits() > 0 && !fleet.taints(fleet.a).isEmpty());

    cluster.nodes().heartbeats().resume(fleet.a);
    await().until(() -> fleet.taints(fleet.a).isEmpty());
    refusal.end();

    fleet.tickUntil(
        () -> fleet.events(fleet.a).containsAll(List.of("RegisteredNode", "NodeNotReady")));
    assertThat(fleet.isReady("web")).isTrue();
  }
}
