package dev.ballast.it.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1Apps.DaemonSetStatus;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;

/** What the tests of both kinds do. */
record Apps(TestCluster cluster) {
  static Manifest statefulSet(String name, int replicas) {
    return Manifest.workload(Kinds.STATEFUL_SET.type(), name, replicas)
        .with("spec.serviceName", "peers");
  }

  /** A DaemonSet for this test's nodes alone. */
  Manifest daemonSet(String name) {
    return Manifest.workload(Kinds.DAEMON_SET.type(), name, 0)
        .with("spec.replicas", null)
        .with(
            "spec.template.spec.nodeSelector",
            Map.of("ballast.dev/simulated-pool", cluster.namespace()));
  }

  void awaitDaemons(String name, int nodes) {
    cluster.await(
        Kinds.DAEMON_SET,
        name,
        set -> {
          DaemonSetStatus status = set.getStatus();
          return status.getObservedGeneration() == set.getMetadata().getGeneration()
              && IntStream.of(
                      status.getDesiredNumberScheduled(),
                      status.getUpdatedNumberScheduled(),
                      status.getNumberAvailable())
                  .allMatch(it -> it == nodes);
        });
  }

  void awaitEvent(String name, String... words) {
    await()
        .untilAsserted(() ->
            assertThat(cluster.events(name)).anySatisfy(it -> assertThat(it).contains(words)));
  }

  /** The reconciles of a queue so far. */
  static double reconciles(Controllers controllers, String queue) {
    return controllers
        .metrics()
        .lines()
        .filter(it ->
            it.startsWith("workqueue_work_duration_seconds_count")
                && it.contains("name=\"" + queue + "\""))
        .mapToDouble(it -> Double.parseDouble(it.substring(it.lastIndexOf(' '))))
        .sum();
  }

  String explain(String object) {
    return cluster
        .shell(
            Path.of(System.getProperty("ballast.binary")),
            "",
            "explain",
            object,
            "-n",
            cluster.namespace())
        .output();
  }
}
