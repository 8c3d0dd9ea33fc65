package dev.ballast.it.nodes;

import static dev.ballast.it.nodes.Fleet.tolerating;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TaintEvictionIT {
  private static final String KEY = "example.com/repair";

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private Fleet fleet;

  @BeforeEach
  void nodes() {
    fleet = new Fleet(cluster);
  }

  private Controllers start() {
    Controllers controllers = fleet.controllers("taint-eviction-controller").start();
    // Taints count as older than the term until its first reconcile.
    await()
        .until(() ->
            controllers
                .metrics()
                .lines()
                .anyMatch(it ->
                    it.matches(
                        "workqueue_work_duration_seconds_count.*noexec_taint_node.* [1-9]\\d*")));
    return controllers;
  }

  private void taint(String node, Instant added) {
    var taint =
        Map.of(
            "key",
            KEY,
            "effect",
            "NoExecute",
            "timeAdded",
            added.truncatedTo(ChronoUnit.SECONDS).toString());
    cluster.nodes().patch(node, Map.of("spec", Map.of("taints", List.of(taint))));
  }

  @Test
  void podsGoAsTheirTolerationsSayAndALengthenedOneCounts() {
    fleet.run("intolerant", fleet.a);
    fleet.run("brief", fleet.a, tolerating(KEY, 60));
    fleet.run("extended", fleet.a, tolerating(KEY, 30));
    Controllers controllers = start();

    taint(fleet.a, Instant.now());
    Pod.Disruption why =
        cluster.await(Kinds.POD, "intolerant", it -> it.metadata().isDeleting()).disruption();
    assertThat(why.reason()).isEqualTo("DeletionByTaintManager");
    var longer =
        Map.of("op", "replace", "path", "/spec/tolerations/0/tolerationSeconds", "value", 3600);
    cluster.writer().jsonPatch(Kinds.POD, cluster.key("extended"), "", List.of(longer));
    fleet.tickUntil(() -> fleet.isEvicted("brief"));

    assertThat(fleet.isEvicted("extended")).isFalse();
    cluster.clock().advance(Duration.ofHours(1));
    await()
        .until(() ->
            controllers.metrics().contains("taint_eviction_controller_pod_deletions_total 3.0"));
  }

  @Test
  void nothingIsDeletedForATaintThatAStalledWatchStillShows() {
    fleet.run("spared", fleet.a, tolerating(KEY, 60));
    fleet.run("due", fleet.b, tolerating(KEY, 90));
    fleet.run("sign", fleet.b);
    start();
    taint(fleet.a, Instant.now());
    taint(fleet.b, Instant.now());
    await().until(() -> fleet.isEvicted("sign"));

    cluster.network().stallWatches("nodes");
    cluster.nodes().patch(fleet.a, Map.of("spec", Map.of("taints", List.of())));
    fleet.tickUntil(() -> fleet.isEvicted("due"));

    assertThat(cluster.network().writes()).noneMatch(it -> it.name().equals("spared"));
  }

  @Test
  void aFailedReadDeletesNothingAndARefusedDeleteIsTriedUntilItWorks() {
    fleet.run("web", fleet.a);
    start();
    Fault read = cluster.network().refuse(500, it -> it.is("get", "nodes"));
    Fault delete = cluster.network().refuse(403, it -> it.is("delete", "pods"));

    taint(fleet.a, Instant.now());
    fleet.tickUntil(() -> read.hits() >= 3);
    assertThat(cluster.network().writes()).isEmpty();

    read.end();
    fleet.tickUntil(() -> delete.hits() > 6);
    delete.end();
    fleet.tickUntil(() -> fleet.isEvicted("web"));
    await()
        .until(() ->
            cluster.events("web").stream().anyMatch(it -> it.startsWith("FailedTaintEviction")));
  }

  @Test
  void aTolerationOutlivesARestartButWaitsOutTheTermsFirstGracePeriod() {
    fleet.run("overdue", fleet.a, tolerating(KEY, 300));
    fleet.run("patient", fleet.a, tolerating(KEY, 7200));
    taint(fleet.a, Instant.now());
    cluster.clock().advance(Duration.ofHours(1));
    start();

    fleet.tick(3);
    assertThat(fleet.isEvicted("overdue")).isFalse();
    cluster.clock().advance(Duration.ofSeconds(21));
    await().until(() -> fleet.isEvicted("overdue"));
    assertThat(fleet.isEvicted("patient")).isFalse();
  }
}
