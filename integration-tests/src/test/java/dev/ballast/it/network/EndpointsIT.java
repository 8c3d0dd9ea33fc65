package dev.ballast.it.network;

import static dev.ballast.it.network.Services.ENDPOINTS;
import static dev.ballast.it.network.Services.ZONE;
import static dev.ballast.it.network.Services.handWritten;
import static dev.ballast.it.network.Services.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.network.NetworkModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Discovery.ForZone;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EndpointsIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Services services = new Services(cluster);

  private Controllers controllers() {
    return cluster
        .controllers(new NetworkModule())
        .only("endpointslice", "endpoint", "endpointslicemirroring");
  }

  @Test
  void slicesAndEndpointsFollowThePodsAndOnePodsChangeWritesOneSlice() {
    Stream.of("a", "b", "c", "d", "e").forEach(services::run);
    cluster.create(service("web").with("metadata.labels.team", "shop"));
    Controllers controllers = controllers().flag("max-endpoints-per-slice", "2").start();
    services.awaitReady("web", "a", "b", "c", "d", "e");
    assertThat(services.slices("web"))
        .hasSize(3)
        .allSatisfy(slice -> {
          assertThat(slice.getMetadata().getLabelsMap()).containsEntry("team", "shop");
          assertThat(slice.getMetadata().getOwnerReferences(0).getName()).isEqualTo("web");
          assertThat(slice.getPorts(0).getPort()).isEqualTo(8080);
        });

    cluster.network().forget();
    services.setReady("c", false);
    services.awaitReady("web", "a", "b", "d", "e");
    assertThat(cluster.network().writes())
        .extracting(Request::resource)
        .containsExactlyInAnyOrder("endpointslices", "endpoints");
    assertThat(services.explain(Kinds.SERVICE.type(), cluster.key("web")))
        .startsWith("4 of its 5 pods are ready");

    // A change of phase alone, and of labels alone.
    cluster.set(Kinds.POD, "a", "status.phase", "Succeeded");
    cluster.set(Kinds.POD, "b", "metadata.labels.app", "other");
    services.awaitReady("web", "d", "e");
    assertThat(services.endpoints("web")).hasSize(3);
    assertThat(controllers.metrics())
        .contains(
            "endpoint_slice_controller_endpoints_desired 3.0",
            "endpoint_slice_controller_changes{operation=\"create\"} 3.0",
            "endpoint_slice_controller_syncs{result=\"success\"}");
  }

  @Test
  void aNewLeaderWritesNothingSettledButRestoresWhatIsDeleted() {
    services.run("a");
    cluster.create(service("web"));
    cluster.create(service("portless").with("spec.clusterIP", "None").with("spec.ports", null));
    cluster.create(service("db").with("spec.selector", null));
    cluster.create(handWritten("db", "192.0.2.1"));
    Controllers controllers = controllers().start();
    services.awaitReady("web", "a");
    services.awaitReady("portless", "a");
    await().until(() -> services.ready("db").equals(List.of("192.0.2.1")));

    cluster.network().forget();
    controllers.restart();
    services.awaitProbe("probe");
    assertThat(cluster.network().writes())
        .extracting(Request::verb)
        .containsExactly("create", "create");

    for (String name : List.of("web", "db")) {
      cluster.delete(
          Kinds.ENDPOINT_SLICE, services.slices(name).getFirst().getMetadata().getName());
    }
    cluster.delete(ENDPOINTS, "web");
    services.awaitReady("web", "a");
    await().until(() -> services.ready("db").equals(List.of("192.0.2.1")));
  }

  @Test
  void onlyEndpointsWhoseServiceHasGoneAreDeleted() {
    cluster.create(handWritten("early", "192.0.2.1"));
    Manifest ours = handWritten("left", "192.0.2.2");
    cluster.create(
        new Manifest(
            ours.type(),
            ours.json()
                .with(
                    List.of("metadata", "labels", "endpoints.kubernetes.io/managed-by"),
                    "endpoint-controller")));
    controllers().start();
    await().until(() -> cluster.find(ENDPOINTS, "left").isEmpty());

    cluster.create(service("early").with("spec.selector", null));
    await().until(() -> services.ready("early").equals(List.of("192.0.2.1")));

    cluster.delete(Kinds.SERVICE, "early");
    await()
        .until(
            () -> cluster.find(ENDPOINTS, "early").isEmpty() && services.slices("early").isEmpty());
  }

  @Test
  void aNodesArrivalZoneAndCapacityReachTheServicesThatItAffects() {
    List<String> nodes = cluster.nodes().names();
    String late = cluster.namespace() + "-late";
    services.run("a", nodes.get(0));
    services.run("b", late);
    cluster.create(service("web").with("spec.trafficDistribution", "PreferClose"));
    cluster.create(service("auto").annotated("service.kubernetes.io/topology-mode", "Auto"));
    controllers().start();
    services.awaitEvent(
        "web", "FailedToUpdateEndpointSlices: Pod b is left out because its node " + late);
    services.awaitEvent("auto", "TopologyAwareHintsDisabled");
    assertThat(services.ready("web")).containsExactly("a");

    cluster.create(
        Manifest.of(Kinds.NODE.type(), late).with("metadata.labels", Map.of(ZONE, "west")));
    cluster.afterwards(() -> cluster.local().api().delete("/api/v1/nodes/" + late));
    cluster.nodes().patch(nodes.get(0), Map.of("metadata", Map.of("labels", Map.of(ZONE, "east"))));
    await().untilAsserted(() -> assertThat(hints("web")).containsExactlyInAnyOrder("east", "west"));

    // Neither of these two nodes runs a pod, yet they decide the zones' shares.
    cluster.nodes().patch(nodes.get(1), Map.of("metadata", Map.of("labels", Map.of(ZONE, "west"))));
    cluster
        .nodes()
        .patch(
            nodes.get(2),
            Map.of(
                "metadata", Map.of("labels", Map.of("node-role.kubernetes.io/control-plane", ""))));
    await()
        .untilAsserted(() -> assertThat(hints("auto")).containsExactlyInAnyOrder("east", "west"));
  }

  private List<String> hints(String service) {
    return services.endpoints(service).stream()
        .flatMap(it -> it.getHints().getForZonesList().stream())
        .map(ForZone::getName)
        .toList();
  }

  @Test
  void aServiceThatLosesItsSelectorKeepsItsSlicesAndIsWarned() {
    services.run("a");
    cluster.create(service("web"));
    cluster.controllers(new NetworkModule()).only("endpointslice", "endpoint").start();
    services.awaitReady("web", "a");

    cluster.set(Kinds.SERVICE, "web", "spec.selector", null);

    services.awaitEvent("web", "StaleEndpointSlices");
    services.awaitReady("web", "a");
    assertThat(services.explain(ENDPOINTS.type(), cluster.key("web")))
        .contains("pods that it once selected");
  }

  @Test
  void stalledWatchesAndLostRepliesLoseNoChangeAndDoubleNoSlice() {
    services.run("a");
    controllers().start();
    cluster.network().stallWatches("endpointslices");
    cluster.network().stallWatches("endpoints");
    cluster.network().loseReply(Fault.first(1, it -> it.is("create", "endpointslices")));
    cluster.create(service("web"));
    services.awaitReady("web", "a");

    for (boolean ready : List.of(false, true, false, true)) {
      services.setReady("a", ready);
    }
    services.run("b");

    services.awaitReady("web", "a", "b");
    assertThat(services.slices("web")).hasSize(1);
  }

  @Test
  void aRefusedNewSliceIsReportedAndKeepsNoDeadPodInTheOthers() {
    services.run("a");
    cluster.create(service("web"));
    controllers().flag("max-endpoints-per-slice", "1").start();
    services.awaitReady("web", "a");
    Fault quota = cluster.network().refuse(403, it -> it.is("create", "endpointslices"));

    services.run("b");
    services.awaitEvent("web", "FailedToUpdateEndpointSlices: Cannot write");
    services.setReady("a", false);
    await().until(() -> services.ready("web").isEmpty());

    quota.end();
    cluster.clock().advance(Duration.ofMinutes(1));
    services.awaitReady("web", "b");
  }
}
