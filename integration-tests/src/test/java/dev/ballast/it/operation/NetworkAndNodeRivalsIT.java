package dev.ballast.it.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.network.NetworkModule;
import dev.ballast.network.mirroring.Mirroring;
import dev.ballast.network.slices.Slice;
import dev.ballast.node.NodeModule;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.HostedController.Phase;
import dev.ballast.runtime.ServiceRegistry;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The stock manager's controllers share nodes and slices, and each must be told from the others.
 */
class NetworkAndNodeRivalsIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Map<String, HostedController> hosted = new HashMap<>();
  private final AtomicInteger writes = new AtomicInteger();

  private void start(boolean dryRun) {
    var ballast = new Instance(cluster, true);
    Stream.of(new NetworkModule(), new NodeModule())
        .flatMap(module -> module.controllers().stream())
        .filter(
            it -> !Set.of("node-ipam-controller", "service-cidr-controller").contains(it.name()))
        .forEach(it ->
            hosted.put(it.name(), ballast.host.add(it, true, ballast, ServiceRegistry.inMemory())));
    hosted.values().forEach(HostedController::start);
    ballast.start(Optional.empty(), dryRun);
    await().until(() -> ballast.isAll(Phase.RUNNING));
  }

  private Writer stock() {
    return cluster.writer().as("kube-controller-manager");
  }

  private void stockTaints(String node) {
    var taint = Map.of("key", "taint-" + writes.incrementAndGet(), "effect", "NoSchedule");
    stock()
        .patch(
            Kinds.NODE,
            Key.of(node),
            Patch.merge(Map.of("spec", Map.of("taints", List.of(taint)))));
  }

  private void stockAttachesAndMirrors(String node) {
    var volumes = List.of(Map.of("name", "disk-" + writes.incrementAndGet(), "devicePath", ""));
    stock()
        .patch(
            Kinds.NODE,
            Key.of(node),
            Patch.merge(Map.of("status", Map.of("volumesAttached", volumes))).on("status"));
    Manifest mirror =
        Manifest.of(Kinds.ENDPOINT_SLICE.type(), "db-" + writes.get())
            .in(cluster.namespace())
            .with("metadata.labels", Map.of(Slice.MANAGED_BY, Mirroring.MANAGER))
            .with("addressType", "IPv4")
            .with("endpoints", List.of(Map.of("addresses", List.of("192.0.2.1"))));
    stock().create(Kind.json(mirror.type()), mirror.json());
  }

  private List<String> stoodDown() {
    return hosted.keySet().stream()
        .filter(name -> hosted.get(name).state().phase() == Phase.STOOD_DOWN)
        .toList();
  }

  @Test
  void onlyTheControllerThatTheStockManagerRunsTooStandsDown() {
    String node = cluster.nodes().names().getFirst();
    stockTaints(node);
    start(false);

    await()
        .until(() -> {
          stockAttachesAndMirrors(node);
          return !stoodDown().isEmpty();
        });
    stockAttachesAndMirrors(node);
    assertThat(stoodDown()).containsExactly("endpointslice-mirroring-controller");

    await()
        .until(() -> {
          stockTaints(node);
          return stoodDown().contains("node-lifecycle-controller");
        });
    assertThat(stoodDown()).hasSize(2);
  }

  @Test
  void aDryRunEvictsNothingAndWritesNoEndpoints() {
    String node = cluster.nodes().names().getFirst();
    cluster.create(Manifest.pod("web", "web").with("spec.nodeName", node));
    cluster.await(Kinds.POD, "web", Pod::ready);
    cluster.create(
        Manifest.of(Kinds.SERVICE.type(), "web")
            .with("spec.selector.app", "web")
            .with("spec.ports", List.of(Map.of("port", 80))));
    start(true);

    await()
        .until(() -> {
          var taint = Map.of("key", "taint-" + writes.incrementAndGet(), "effect", "NoExecute");
          cluster.nodes().patch(node, Map.of("spec", Map.of("taints", List.of(taint))));
          return cluster.network().requests().stream()
                  .filter(it -> it.is("get", "nodes") && it.account().equals("node-controller"))
                  .count()
              >= 2;
        });

    assertThat(cluster.network().writes()).isEmpty();
  }
}
