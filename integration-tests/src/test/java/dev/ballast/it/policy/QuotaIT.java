package dev.ballast.it.policy;

import static dev.ballast.it.policy.Fixtures.QUOTAS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Deletion;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QuotaIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Fixtures fixtures = new Fixtures(cluster);

  private void quota(Map<String, ?> hard) {
    cluster.create(Manifest.of(QUOTAS.type(), "team").with("spec.hard", hard));
  }

  /** No node has it, so nothing but the test changes it. */
  private static Manifest pod(String name) {
    return Manifest.pod(name, "app")
        .with("spec.nodeName", "nowhere")
        .with(
            "spec.containers",
            List.of(
                Map.of(
                    "name",
                    "app",
                    "image",
                    "app:1",
                    "resources",
                    Map.of("requests", Map.of("memory", "512Mi")))));
  }

  private void remove(String pod) {
    cluster
        .writer()
        .delete(
            Kinds.POD.type(),
            cluster.get(Kinds.POD, pod).metadata(),
            Deletion.BACKGROUND.immediately());
  }

  private Map<String, String> used() {
    return cluster.get(QUOTAS, "team").at("status", "used").texts();
  }

  private void awaitUsed(Map<String, String> expected) {
    cluster.await(
        QUOTAS,
        "team",
        it -> it.at("status", "used").texts().entrySet().containsAll(expected.entrySet()));
  }

  @Test
  void whatExistsIsCountedAndWhatEndsOrGoesIsGivenBack() {
    ResourceType widgets = fixtures.defineWidgets("{}");
    String count = "count/" + widgets;
    cluster.create(Manifest.of(widgets, "one"));
    Stream.of("deleted", "finished", "stuck").forEach(name -> cluster.create(pod(name)));
    cluster.create(
        Manifest.of(Kinds.SERVICE.type(), "web")
            .with("spec", Map.of("type", "NodePort", "ports", List.of(Map.of("port", 80)))));
    quota(Map.of("pods", 3, "memory", "9Gi", "services.nodeports", 9, count, 9, "count/events", 9));
    Controllers controllers = fixtures.controllers("resourcequota").start();

    var all = Map.of("pods", "3", "memory", "1536Mi", "services.nodeports", "1", count, "1");
    awaitUsed(all);
    assertThat(used()).isEqualTo(all);
    assertThat(fixtures.explain(QUOTAS, cluster.key("team")))
        .contains("at its limit of pods", "nothing counts this key");
    assertThat(cluster.network().requests())
        .extracting(Request::resource)
        .doesNotContain("secrets", "configmaps", "persistentvolumeclaims");
    assertThat(controllers.metrics())
        .contains(
            "resourcequota_primary",
            "resourcequota_priority",
            "resource_quota_controller_resource_changes");

    remove("deleted");
    awaitUsed(Map.of("pods", "2", "memory", "1Gi"));
    cluster.set(Kinds.POD, "finished", "status.phase", "Succeeded");
    awaitUsed(Map.of("pods", "1"));
    cluster.delete(Kinds.POD, "stuck");
    cluster.delete(Kind.json(widgets), "one");
    cluster.set(Kinds.SERVICE, "web", "spec.type", "ClusterIP");
    awaitUsed(Map.of("pods", "1", "services.nodeports", "0", count, "0"));
    cluster.clock().advance(Duration.ofSeconds(62));
    awaitUsed(Map.of("pods", "0", "memory", "0"));
  }

  @Test
  void aKindThatCannotBeListedStopsNoOtherAndIsNeverZero() {
    cluster.create(pod("one"));
    cluster.create(Manifest.of(Kinds.SECRET.type(), "one"));
    quota(Map.of("pods", 9, "secrets", 9));
    Fault broken = cluster.network().refuse(500, it -> it.resource().equals("secrets"));
    fixtures.controllers("resourcequota").start();

    awaitUsed(Map.of("pods", "1"));
    remove("one");
    awaitUsed(Map.of("pods", "0"));
    cluster.clock().advance(Duration.ofSeconds(10));
    await().until(() -> cluster.events("team").toString().contains("secrets cannot be counted"));
    assertThat(used()).containsOnlyKeys("pods");

    broken.end();
    await()
        .until(() -> {
          cluster.clock().advance(Duration.ofSeconds(1));
          return "1".equals(used().get("secrets"));
        });
  }

  @Test
  void aChargeStandsWhileItsCreateMayBeInFlightAndNoLonger() {
    cluster.create(pod("one"));
    quota(Map.of("pods", 9));
    Controllers controllers = fixtures.controllers("resourcequota").start();
    awaitUsed(Map.of("pods", "1"));
    await()
        .until(() -> cluster.network().requests().stream().anyMatch(it -> it.is("watch", "pods")));
    var quiet = Duration.ofMillis(400);
    await().during(quiet).until(() -> cluster.network().writes().size() == 1);

    // Admission charges two creates. One fails, and the other is hidden by a late watch.
    cluster.network().stallWatches("pods");
    cluster.create(pod("unseen"));
    cluster.set(QUOTAS, "team", "status.used.pods", "3");
    await().during(quiet).until(() -> used().get("pods").equals("3"));
    cluster.clock().advance(Duration.ofSeconds(25));
    await().during(quiet).until(() -> used().get("pods").equals("3"));
    assertThat(fixtures.explain(QUOTAS, cluster.key("team"))).contains("a fresh count finds 2");
    cluster.clock().advance(Duration.ofSeconds(10));
    awaitUsed(Map.of("pods", "2"));

    cluster.network().heal();
    controllers.restart();
    cluster.set(QUOTAS, "team", "spec.hard.pods", "5");
    cluster.await(QUOTAS, "team", it -> it.at("status", "hard", "pods").text().equals("5"));
    assertThat(cluster.network().writes()).filteredOn(it -> it.code() != 409).hasSize(3);
  }
}
