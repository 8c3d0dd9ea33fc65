package dev.ballast.bench;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Timestamps;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.User;
import dev.ballast.cluster.Waiting;
import dev.ballast.runtime.DirectClient;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.testkit.Manifest;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The real binary with 20 settled DaemonSets, on any number of synthetic nodes. Each figure
 * includes the writes that the change causes, and is taken after an equal round of warm-up.
 */
final class Daemons {
  private static final int SETS = 20;
  private static final int CHANGES = 1_000;
  private static final int ARRIVALS = 50;
  private static final ResourceType NODE = Kinds.NODE.type();
  private static final ResourceType POD = Kinds.POD.type();

  private final SyntheticApi api;
  private final Running running;
  private final List<DaemonSet> sets;
  private final int firstNodes;
  private int nodes;

  private interface Stimulus {
    void send(int n) throws IOException;
  }

  private Daemons(SyntheticApi api, Running running, List<DaemonSet> sets, int nodes) {
    this.api = api;
    this.running = running;
    this.sets = sets;
    this.firstNodes = nodes;
    this.nodes = nodes;
  }

  static List<Figure> measure(Subject subject, int nodes) throws IOException {
    try (var cluster = LocalCluster.start();
        var api = new SyntheticApi(cluster)) {
      List<DaemonSet> sets = createSets(cluster);
      api.list(NODE, nodes, n -> node(n, Specimen.FIRST_VERSION));
      api.list(
          POD, nodes * SETS, n -> pod(sets.get(n % SETS), n / SETS, true, Specimen.FIRST_VERSION));
      List.of(Kinds.WHOLE_POD, Kinds.DAEMON_SET, Kinds.CONTROLLER_REVISION, Kinds.EVENT)
          .forEach(api::accept);
      try (Running running =
          subject.start(cluster, "--kubeconfig=" + api.kubeconfig(), "--controllers=daemonset")) {
        running.await(
            "every DaemonSet has a status", () -> api.writes(Kinds.DAEMON_SET.type()) >= SETS);
        return new Daemons(api, running, sets, nodes).figures();
      }
    }
  }

  private List<Figure> figures() throws IOException {
    double start = running.cpuOnceIdle();
    int changes = Math.min(CHANGES, 2 * SETS * nodes);
    double heartbeat = cpuOfOne(changes, this::heartbeat);
    double change = cpuOfOne(changes, this::flipReadiness);
    double arrival = cpuOfOne(Math.min(ARRIVALS, nodes), _ -> addNode());
    return List.of(
        Figure.of("CPU to start and reconcile everything, s", start),
        Figure.of("CPU for one node's heartbeat, µs", heartbeat * 1e6),
        Figure.of("CPU for one pod's change, µs", change * 1e6),
        Figure.of("CPU for one node's arrival, ms", arrival * 1e3),
        Figure.of(
            "Pods beyond one for each new node and set, which should be none",
            api.writes(POD) - (nodes - firstNodes) * SETS),
        Figure.of("Peak RSS, MiB", running.peakMib()));
  }

  private double cpuOfOne(int count, Stimulus stimulus) throws IOException {
    double cpu = 0;
    for (int round = 0; round < 2; round++) {
      double before = running.cpuOnceIdle();
      for (int n = 0; n < count; n++) {
        stimulus.send(n);
        Waiting.pause(Duration.ofMillis(2));
      }
      cpu = running.cpuOnceIdle() - before;
    }
    return cpu / count;
  }

  private void heartbeat(int n) throws IOException {
    api.send("MODIFIED", NODE, version -> node(n % nodes, version));
  }

  /** Each set in turn loses a pod's readiness, and on its next turn gets it back. */
  private void flipReadiness(int n) throws IOException {
    int turn = n / SETS;
    api.send(
        "MODIFIED",
        POD,
        version -> pod(sets.get(n % SETS), turn / 2 % nodes, turn % 2 == 1, version));
  }

  private void addNode() throws IOException {
    int n = nodes++;
    api.send("ADDED", NODE, version -> node(n, version));
    running.await(
        "the new node has its pods", () -> api.writes(POD) >= (nodes - firstNodes) * SETS);
  }

  /** The sets are real, so they have the server's defaults, and can be read as JSON. */
  private static List<DaemonSet> createSets(LocalCluster cluster) {
    ResourceType type = Kinds.DAEMON_SET.type();
    for (int n = 0; n < SETS; n++) {
      Manifest set = Manifest.workload(type, "agent-" + n, 0).with("spec.replicas", null);
      cluster.api().create(Stage.collection(type, "default"), set.json().toString());
    }
    try (var connection = Connection.open(Connection.Options.of(cluster.kubeconfig(User.ADMIN)))) {
      return new DirectClient(connection).reader().list(Kinds.DAEMON_SET, "default");
    }
  }

  private static ByteString node(int n, long version) {
    var node =
        V1.Node.newBuilder()
            .setMetadata(
                SyntheticApi.metadata("node-" + n, version)
                    .putLabels("kubernetes.io/hostname", "node-" + n));
    node.getStatusBuilder()
        .addConditionsBuilder()
        .setType("Ready")
        .setStatus("True")
        .setLastHeartbeatTime(Timestamps.of(Instant.ofEpochSecond(version)));
    return node.build().toByteString();
  }

  private static ByteString pod(DaemonSet set, int node, boolean ready, long version) {
    Metadata owner = Metadata.of(set.getMetadata());
    PodTemplateSpec template = set.getSpec().getTemplate();
    var pod =
        V1.Pod.newBuilder()
            .setMetadata(
                SyntheticApi.metadata(owner.name() + "-" + node, version)
                    .setNamespace(owner.namespace())
                    .putAllLabels(template.getMetadata().getLabelsMap())
                    .putLabels("pod-template-generation", "1")
                    .addOwnerReferences(Owner.controller(Kinds.DAEMON_SET.type(), owner).toModel()))
            .setSpec(template.getSpec().toBuilder().setNodeName("node-" + node));
    pod.getStatusBuilder()
        .setPhase("Running")
        .addConditionsBuilder()
        .setType("Ready")
        .setStatus(ready ? "True" : "False")
        .setLastTransitionTime(SyntheticApi.LONG_AGO);
    return pod.build().toByteString();
  }
}
