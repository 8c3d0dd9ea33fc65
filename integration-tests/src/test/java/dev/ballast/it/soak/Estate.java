package dev.ballast.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.Document;
import dev.ballast.cluster.JsonApi;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A StatefulSet with disks and a Service, a DaemonSet, Jobs, and nodes that come and go. The
 * StatefulSet runs on two edge nodes, which alone may be lost, and which the other workloads avoid.
 */
final class Estate {
  static final String DATABASE = "db";
  static final String AGENT = "agent";
  static final String WORK = "work";
  private static final int MOST_DATABASES = 3;
  private static final int MOST_SPARE_NODES = 3;
  private static final int COMPLETIONS = 4;
  private static final Map<String, String> ON_THE_EDGE =
      Map.of("key", "edge", "operator", "Exists");

  final Safety safety;
  final Disks disks;
  private final TestCluster cluster;
  private final List<String> edge = new ArrayList<>();
  private int made;

  Estate(TestCluster cluster, RandomGenerator random) {
    this.cluster = cluster;
    int surge = random.nextInt(2);
    safety = new Safety(cluster, surge);
    disks = new Disks(cluster, MOST_DATABASES);
    addEdgeNode();
    addEdgeNode();
    cluster.nodes().heartbeats().every(Duration.ofSeconds(1));
    cluster.afterwards(this::removeSpareNodes);

    var briefly =
        Map.of(
            "key",
            "node.kubernetes.io/unreachable",
            "operator",
            "Exists",
            "effect",
            "NoExecute",
            "tolerationSeconds",
            1);
    cluster.create(
        Manifest.workload(Kinds.STATEFUL_SET.type(), DATABASE, 2)
            .with("spec.volumeClaimTemplates", List.of(disks.claimTemplate()))
            .with("spec.template.spec.nodeSelector.edge", "true")
            .with("spec.template.spec.tolerations", List.of(ON_THE_EDGE, briefly)));
    cluster.create(
        Manifest.of(Kinds.SERVICE.type(), DATABASE)
            .with("spec.selector.app", DATABASE)
            .with("spec.ports", List.of(Map.of("port", 5432))));
    cluster.create(
        Manifest.workload(Kinds.DAEMON_SET.type(), AGENT, 0)
            .with("spec.replicas", null)
            .with(
                "spec.updateStrategy.rollingUpdate",
                Map.of("maxSurge", 2 * surge, "maxUnavailable", 2 - 2 * surge))
            .with(
                "spec.template.spec.nodeSelector",
                Map.of("ballast.dev/simulated-pool", cluster.namespace()))
            .with("spec.template.spec.tolerations", List.of(ON_THE_EDGE)));
  }

  private void addEdgeNode() {
    String node = cluster.nodes().add(Map.of("edge", "true"));
    var managed = Map.of("volumes.kubernetes.io/controller-managed-attach-detach", "true");
    var taint = Map.of("key", "edge", "effect", "NoSchedule");
    cluster
        .nodes()
        .patch(
            node,
            Map.of(
                "metadata",
                Map.of("annotations", managed),
                "spec",
                Map.of("taints", List.of(taint))));
    edge.add(node);
  }

  /** Draws what a user does next. */
  Step next(RandomGenerator random) {
    String image = "app:" + random.nextInt(1, 4);
    int number = random.nextInt(1, MOST_DATABASES + 1);
    return switch (random.nextInt(6)) {
      case 0 ->
          new Step(
              "new image",
              DATABASE + " " + image,
              () -> cluster.setImage(Kinds.STATEFUL_SET, DATABASE, image));
      case 1 ->
          new Step(
              "scale",
              DATABASE + " " + number,
              () -> cluster.set(Kinds.STATEFUL_SET, DATABASE, "spec.replicas", number));
      case 2 ->
          new Step(
              "delete a pod",
              DATABASE + "-0",
              () -> api().delete(podsPath() + "/" + DATABASE + "-0"));
      case 3 ->
          new Step(
              "new image",
              AGENT + " " + image,
              () -> cluster.setImage(Kinds.DAEMON_SET, AGENT, image));
      case 4 -> new Step("run a Job", "", this::runJob);
      default -> new Step("replace nodes", "", this::replaceSpareNodes);
    };
  }

  private void runJob() {
    cluster.create(
        Manifest.of(Kinds.JOB.type(), WORK + "-" + made++)
            .with(
                "spec",
                Map.of("completionMode", "Indexed", "completions", COMPLETIONS, "parallelism", 2))
            .with("spec.template.metadata.labels.app", WORK)
            .with("spec.template.spec.restartPolicy", "Never")
            .with(
                "spec.template.spec.containers",
                List.of(Map.of("name", "app", "image", "app:1", "command", List.of("true")))));
  }

  /** They run nothing, and only ask for ranges. */
  private void replaceSpareNodes() {
    removeSpareNodes();
    var labels = Map.of("spare", cluster.namespace(), "topology.kubernetes.io/zone", "spare");
    for (int n = 0; n < MOST_SPARE_NODES; n++) {
      cluster.create(
          Manifest.of(Kinds.NODE.type(), cluster.namespace() + "-spare-" + made++)
              .with("metadata.labels", labels));
    }
  }

  void removeSpareNodes() {
    api().delete("/api/v1/nodes?labelSelector=spare%3D" + cluster.namespace());
  }

  /** An edge node, with a database on it if any has one. */
  String busyEdgeNode() {
    return pods(DATABASE).stream()
        .map(it -> it.text("spec", "nodeName"))
        .filter(edge::contains)
        .findFirst()
        .orElse(edge.getFirst());
  }

  /** A kubelet that is back reports that its pods are ready after all. */
  private void reportReady() {
    var ready =
        Map.of("status", Map.of("conditions", List.of(Map.of("type", "Ready", "status", "True"))));
    Stream.of(DATABASE, AGENT)
        .flatMap(app -> pods(app).stream())
        .filter(pod ->
            pod.text("status", "phase").equals("Running")
                && !pod.meets("Ready")
                && !pod.isTerminating())
        .forEach(pod -> {
          try {
            api().patch(podsPath() + "/" + pod.name() + "/status", ready);
          } catch (ClusterException e) {
            assertThat(e.code()).as(e.getMessage()).isEqualTo(404);
          }
        });
  }

  /** Plays the kubelets' and the driver's parts, and fails until all is as the specs say. */
  void checkPods() {
    reportReady();
    disks.work();
    List<Document> databases = pods(DATABASE);
    checkPods(
        Kinds.STATEFUL_SET,
        DATABASE,
        cluster.get(Kinds.STATEFUL_SET, DATABASE).getSpec().getReplicas());
    checkPods(Kinds.DAEMON_SET, AGENT, cluster.nodes().names().size());
    assertThat(disks.nodes())
        .as("the nodes with disks")
        .containsExactlyInAnyOrderElementsOf(
            databases.stream().map(it -> it.text("spec", "nodeName")).toList());
    assertThat(cluster.list(Kinds.JOB))
        .allSatisfy(job ->
            assertThat(job.getStatus().getSucceeded())
                .as("successes of " + job.getMetadata().getName())
                .isEqualTo(COMPLETIONS));
    assertThat(cluster.list(Kinds.NODE))
        .filteredOn(it -> it.getSpec().getPodCIDR().isEmpty())
        .extracting(it -> it.getMetadata().getName())
        .as("nodes with no range")
        .isEmpty();
  }

  private void checkPods(Kind<?> kind, String name, int count) {
    Json template = cluster.get(Kind.json(kind.type()), name).at("spec", "template", "spec");
    String wanted = template.at("containers").list().getFirst().at("image").text() + " ready";
    assertThat(pods(name))
        .extracting(pod ->
            pod.list("spec", "containers").getFirst().text("image")
                + (pod.meets("Ready") && !pod.isTerminating() ? " ready" : ""))
        .as("the pods of " + name)
        .isEqualTo(Collections.nCopies(count, wanted));
  }

  void checkStatuses() {
    int databases = pods(DATABASE).size();
    var set = cluster.get(Kinds.STATEFUL_SET, DATABASE).getStatus();
    assertThat(List.of(set.getAvailableReplicas(), set.getUpdatedReplicas()))
        .as("the status of db: " + set)
        .containsOnly(databases);
    var agent = cluster.get(Kinds.DAEMON_SET, AGENT).getStatus();
    assertThat(List.of(agent.getNumberAvailable(), agent.getUpdatedNumberScheduled()))
        .as("the status of agent: " + agent)
        .containsOnly(cluster.nodes().names().size());
    assertThat(
            cluster.list(Kinds.ENDPOINT_SLICE).stream()
                .flatMap(it -> it.getEndpointsList().stream()))
        .as("the endpoints of db")
        .hasSize(databases)
        .allMatch(it -> it.getConditions().getReady());
    assertThat(cluster.list(Kinds.CLAIM))
        .extracting(it -> it.getStatus().getPhase())
        .containsOnly("Bound");
  }

  List<Document> pods(String app) {
    return api().get(podsPath() + "?labelSelector=app%3D" + app).list("items");
  }

  private String podsPath() {
    return "/api/v1/namespaces/" + cluster.namespace() + "/pods";
  }

  private JsonApi api() {
    return cluster.local().api();
  }
}
