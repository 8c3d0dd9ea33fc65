package dev.ballast.it.nodes;

import static org.awaitility.Awaitility.await;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.cluster.Waiting;
import dev.ballast.node.NodeModule;
import dev.ballast.node.model.NodeView;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** A test's three nodes, in a zone of their own, and the time that passes for them. */
final class Fleet {
  static final String UNREACHABLE = "node.kubernetes.io/unreachable";

  private static final Duration TICK = Duration.ofSeconds(10);

  private final TestCluster cluster;
  final String a;
  final String b;
  final String c;

  Fleet(TestCluster cluster) {
    this.cluster = cluster;
    List<String> names = cluster.nodes().names();
    a = names.get(0);
    b = names.get(1);
    c = names.get(2);
    var zone = Map.of("labels", Map.of("topology.kubernetes.io/zone", cluster.namespace()));
    names.forEach(name -> cluster.nodes().patch(name, Map.of("metadata", zone)));
    cluster.nodes().heartbeats().beat();
  }

  Controllers controllers(String... names) {
    return cluster.controllers(new NodeModule()).only(names).watching("kube-node-lease");
  }

  /** Starts a ready pod that stays terminating once it is deleted. */
  void run(String pod, String node, Map<?, ?>... tolerations) {
    cluster.create(
        Manifest.pod(pod, "app")
            .image("lingering")
            .with("spec.nodeName", node)
            .with("spec.tolerations", List.of(tolerations)));
    cluster.await(Kinds.POD, pod, Pod::ready);
  }

  static Map<?, ?> tolerating(String key, int seconds) {
    return Map.of(
        "key", key, "operator", "Exists", "effect", "NoExecute", "tolerationSeconds", seconds);
  }

  /** Ten seconds pass, in which each live kubelet renews its Lease. */
  void tick() {
    cluster.nodes().heartbeats().beat();
    cluster.clock().advance(TICK);
    Waiting.pause(Duration.ofMillis(25));
  }

  void tick(int times) {
    IntStream.range(0, times).forEach(_ -> tick());
  }

  void tickUntil(Callable<Boolean> condition) {
    await()
        .pollInterval(Duration.ofMillis(25))
        .until(() -> {
          boolean holds = condition.call();
          if (!holds) {
            tick();
          }
          return holds;
        });
  }

  NodeView node(String name) {
    return cluster.get(NodeView.KIND, name);
  }

  List<String> taints(String node) {
    return node(node).taints().stream()
        .map(it -> it.toString().replace("node.kubernetes.io/", ""))
        .toList();
  }

  boolean isReady(String pod) {
    return cluster.get(Kinds.POD, pod).ready();
  }

  boolean isEvicted(String pod) {
    return cluster.find(Kinds.POD, pod).filter(it -> !it.metadata().isDeleting()).isEmpty();
  }

  /** The reasons of the events about a node. */
  List<String> events(String node) {
    return cluster.reader().list(Kinds.EVENT.where("involvedObject.name", node), "default").stream()
        .map(V1.Event::getReason)
        .toList();
  }

  Explanation explain(String node) {
    return new NodeModule()
        .explainers()
        .getFirst()
        .explain(new Evidence(cluster.reader()), Key.of(node), cluster.clock().instant());
  }
}
