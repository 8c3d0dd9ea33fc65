package dev.ballast.bench;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Kinds;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Manifest;
import io.kubernetes.client.proto.V1;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * The CPU that one pod's change costs in a Service of any size, with its write. The pods are
 * synthetic. Each change takes a pod out of service, which is never merged with another.
 */
final class ServiceSize {
  private static final int NODES = 100;
  private static final int CHANGES = 200;
  private static final Duration BETWEEN_CHANGES = Duration.ofMillis(15);

  private ServiceSize() {}

  static List<Figure> measure(Subject subject, int pods) throws IOException {
    try (var cluster = LocalCluster.start()) {
      Manifest service = Services.inFrontOf("web");
      cluster.api().create(Stage.collection(service.type(), "default"), service.json().toString());
      double slices = cpuOfOne(cluster, subject, "endpointslice", pods);
      double endpoints = cpuOfOne(cluster, subject, "endpoint", pods);
      return List.of(
          Figure.of("CPU for one pod's change in EndpointSlices, µs", slices * 1e6),
          Figure.of("CPU for one pod's change in Endpoints, µs", endpoints * 1e6));
    }
  }

  /** The first round warms up. */
  private static double cpuOfOne(LocalCluster cluster, Subject subject, String controller, int pods)
      throws IOException {
    try (var api = new SyntheticApi(cluster)) {
      api.list(
          Kinds.NODE.type(),
          NODES,
          n ->
              V1.Node.newBuilder()
                  .setMetadata(SyntheticApi.metadata("node-" + n, Specimen.FIRST_VERSION))
                  .build()
                  .toByteString());
      api.list(Kinds.POD.type(), pods, n -> pod(n, true, Specimen.FIRST_VERSION));
      List.of(Kinds.ENDPOINT_SLICE, Services.ENDPOINTS).forEach(api::accept);
      try (Running running =
          subject.start(
              cluster, "--kubeconfig=" + api.kubeconfig(), "--controllers=" + controller)) {
        running.await(
            "the Service has endpoints", () -> api.writes() > 0 && api.isWatched(Kinds.POD.type()));
        double cpu = 0;
        for (int round = 0; round < 2; round++) {
          change(api, pods, true, Duration.ZERO);
          Waiting.pause(Duration.ofSeconds(1));
          double before = running.cpuOnceIdle();
          change(api, pods, false, BETWEEN_CHANGES);
          cpu = running.cpuOnceIdle() - before;
        }
        return cpu / Math.min(CHANGES, pods);
      }
    }
  }

  /** Changes pods from all over the Service. */
  private static void change(SyntheticApi api, int pods, boolean ready, Duration pause)
      throws IOException {
    int changes = Math.min(CHANGES, pods);
    for (int turn = 0; turn < changes; turn++) {
      int n = turn * pods / changes;
      api.send("MODIFIED", Kinds.POD.type(), version -> pod(n, ready, version));
      Waiting.pause(pause);
    }
  }

  private static ByteString pod(int n, boolean ready, long version) {
    var pod =
        V1.Pod.newBuilder()
            .setMetadata(
                SyntheticApi.metadata("web-" + n, version)
                    .setNamespace("default")
                    .putLabels("app", "web"));
    pod.getSpecBuilder().setNodeName("node-" + n % NODES);
    pod.getStatusBuilder()
        .setPhase("Running")
        .addPodIPs(
            V1.PodIP.newBuilder()
                .setIp("10.%d.%d.%d".formatted(200 + n / 62_500, n / 250 % 250, n % 250 + 1)))
        .addConditionsBuilder()
        .setType("Ready")
        .setStatus(ready ? "True" : "False");
    return pod.build().toByteString();
  }
}
