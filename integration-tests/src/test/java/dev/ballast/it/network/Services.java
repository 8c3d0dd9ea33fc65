package dev.ballast.it.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Patch;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.network.NetworkModule;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Services and pods whose status the test sets itself, and readers for what comes of them. */
final class Services {
  static final Kind<V1.Endpoints> ENDPOINTS = EndpointsKind.WHOLE;
  static final String ZONE = "topology.kubernetes.io/zone";

  private final TestCluster cluster;
  private int hosts;

  Services(TestCluster cluster) {
    this.cluster = cluster;
  }

  /** One that selects {@code app=web}, with the port {@code web} on the pods' {@code http}. */
  static Manifest service(String name) {
    return Manifest.of(Kinds.SERVICE.type(), name)
        .with("spec.selector.app", "web")
        .with("spec.ports", List.of(Map.of("name", "web", "port", 80, "targetPort", "http")));
  }

  static Manifest handWritten(String name, String ip) {
    var subset =
        Map.of(
            "addresses",
            List.of(Map.of("ip", ip)),
            "ports",
            List.of(Map.of("name", "web", "port", 5432)));
    return Manifest.of(ENDPOINTS.type(), name).with("subsets", List.of(subset));
  }

  void run(String pod) {
    run(pod, cluster.nodes().names().getFirst());
  }

  void run(String pod, String node) {
    var ports = List.of(Map.of("name", "http", "containerPort", 8080));
    cluster.create(
        Manifest.pod(pod, "web")
            .with("spec.nodeName", node)
            .with(
                "spec.containers",
                List.of(Map.of("name", "app", "image", "ignored", "ports", ports))));
    String ip = "10.200.0." + ++hosts;
    status(
        pod,
        Map.of(
            "phase",
            "Running",
            "podIP",
            ip,
            "podIPs",
            List.of(Map.of("ip", ip)),
            "conditions",
            readiness(true)));
  }

  void setReady(String pod, boolean ready) {
    status(pod, Map.of("conditions", readiness(ready)));
  }

  private void status(String pod, Map<String, ?> status) {
    cluster
        .writer()
        .patch(Kinds.POD, cluster.key(pod), Patch.merge(Map.of("status", status)).on("status"));
  }

  private static List<?> readiness(boolean ready) {
    return List.of(
        Map.of(
            "type",
            "Ready",
            "status",
            ready ? "True" : "False",
            "lastTransitionTime",
            Instant.now()));
  }

  List<EndpointSlice> slices(String service) {
    return cluster.list(
        Kinds.ENDPOINT_SLICE.labelled(Selector.parse("kubernetes.io/service-name=" + service)));
  }

  List<Endpoint> endpoints(String service) {
    return slices(service).stream().flatMap(slice -> slice.getEndpointsList().stream()).toList();
  }

  /** The ready endpoints of its slices, by pod, or by address where there is none. */
  List<String> ready(String service) {
    return endpoints(service).stream()
        .filter(it -> it.getConditions().getReady())
        .map(it -> it.hasTargetRef() ? it.getTargetRef().getName() : it.getAddresses(0))
        .toList();
  }

  List<String> readyInEndpoints(String service) {
    return cluster.find(ENDPOINTS, service).stream()
        .flatMap(it -> it.getSubsetsList().stream())
        .flatMap(it -> it.getAddressesList().stream())
        .map(it -> it.getTargetRef().getName())
        .toList();
  }

  /** Waits until its slices and its Endpoints both list just these pods as ready. */
  void awaitReady(String service, String... pods) {
    await()
        .untilAsserted(() -> {
          assertThat(ready(service)).containsExactlyInAnyOrder(pods);
          assertThat(readyInEndpoints(service)).containsExactlyInAnyOrder(pods);
        });
  }

  /** Returns once the controllers have dealt with a Service that is newer than all else. */
  void awaitProbe(String name) {
    cluster.create(service(name).with("spec.selector.app", "none"));
    await().until(() -> !slices(name).isEmpty() && cluster.find(ENDPOINTS, name).isPresent());
  }

  void awaitEvent(String object, String start) {
    await()
        .untilAsserted(
            () -> assertThat(cluster.events(object)).anyMatch(it -> it.startsWith(start)));
  }

  String explain(ResourceType type, Key key) {
    return new NetworkModule()
        .explainers().stream()
            .filter(it -> it.type().equals(type))
            .findFirst()
            .orElseThrow()
            .explain(new Evidence(cluster.reader()), key, Instant.now())
            .verdict();
  }
}
