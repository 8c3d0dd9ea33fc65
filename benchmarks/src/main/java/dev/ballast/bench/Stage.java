package dev.ballast.bench;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.Mirror;
import dev.ballast.cluster.SimulatedNodes;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * A fresh control plane with simulated nodes, for one run. Object n lives in namespace n mod 10.
 */
final class Stage implements AutoCloseable {
  static final int NAMESPACES = 10;
  private static final int REQUESTS_AT_ONCE = 8;
  private static final Set<String> WRITES =
      Set.of("create", "update", "patch", "delete", "deletecollection");

  final LocalCluster cluster = LocalCluster.start();
  final JsonApi api = cluster.api();
  final SimulatedNodes nodes = new SimulatedNodes(cluster, "node");

  private final Map<String, Integer> rolledOut = new ConcurrentHashMap<>();
  private final Mirror deployments;

  Stage() {
    nodes.serveAll();
    each(NAMESPACES, n -> cluster.createNamespace(namespace(n)));
    deployments =
        api.mirror(
            "/apis/apps/v1/deployments",
            (deployment, _) -> {
              if (Services.isRolledOut(deployment)) {
                rolledOut.put(deployment.name(), deployment.number("metadata", "generation"));
              }
            });
  }

  static String namespace(int n) {
    return "team-" + n % NAMESPACES;
  }

  static String app(int n) {
    return "app-" + n;
  }

  static String collection(ResourceType type, String namespace) {
    return "/%s/%s/namespaces/%s/%s"
        .formatted(
            type.group().isEmpty() ? "api" : "apis", type.apiVersion(), namespace, type.plural());
  }

  static String deployment(int n) {
    return collection(Kinds.DEPLOYMENT.type(), namespace(n)) + "/" + app(n);
  }

  static void each(int count, IntConsumer action) {
    Function<Integer, Integer> step =
        n -> {
          action.accept(n);
          return n;
        };
    IntStream.range(0, count)
        .boxed()
        .gather(Gatherers.mapConcurrent(REQUESTS_AT_ONCE, step))
        .forEach(_ -> {});
  }

  void create(int n, Manifest manifest) {
    api.create(collection(manifest.type(), namespace(n)), manifest.json().toString());
  }

  /** Learns of rollouts by watch, so that waiting costs the API server nothing. */
  void awaitRollouts(Running running, int count, int generation) {
    running.await(
        count + " Deployments have rolled out",
        () ->
            rolledOut.values().stream().filter(reached -> reached >= generation).count() >= count);
  }

  /** Leaves settled Deployments behind, as the stock manager writes them. */
  void populate(int count, IntFunction<Manifest> deployment) {
    try (Running stock = Subject.stock().unthrottled().start(cluster)) {
      each(count, n -> create(n, deployment.apply(n)));
      awaitRollouts(stock, count, 1);
      Waiting.pause(Duration.ofSeconds(1));
    }
  }

  /** Creates a ReplicaSet of one pod, and returns the test of whether some manager has made it. */
  BooleanSupplier probe(String name) {
    create(0, Manifest.replicaSet(name, 1));
    return () -> has(Kinds.POD.type(), "app", name);
  }

  /** Whether the first namespace has an object with this label. */
  boolean has(ResourceType type, String label, String value) {
    String query = "?resourceVersion=0&labelSelector=" + label + "%3D" + value;
    return !api.get(collection(type, namespace(0)) + query).list("items").isEmpty();
  }

  /** The managers' write requests so far, leases aside, each such as {@code create pods}. */
  List<String> writes() throws IOException {
    String log = Files.readString(cluster.auditLog());
    // The last line may be half written.
    return log.substring(0, log.lastIndexOf('\n') + 1)
        .lines()
        .map(Document::parse)
        .filter(entry ->
            WRITES.contains(entry.text("verb"))
                && !entry.text("objectRef", "resource").equals("leases"))
        .map(entry -> entry.text("verb") + " " + entry.text("objectRef", "resource"))
        .toList();
  }

  static double controlPlaneCpuSeconds() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").matches(".*/(etcd|kube-apiserver)"))
        .mapToDouble(Running::cpuSeconds)
        .sum();
  }

  @Override
  public void close() {
    try (cluster;
        nodes) {
      deployments.close();
    }
  }
}
