package dev.ballast.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * What befalls the cluster for most of a round.
 *
 * @param begin starts it, and returns what ends it
 * @param withFaults whether the faults go on meanwhile
 */
record Ordeal(String kind, Supplier<Runnable> begin, boolean withFaults) {

  static Ordeal restore(TestCluster cluster, Workloads workloads, Estate estate) {
    return new Ordeal(
        "etcd restore",
        () -> {
          Path backup = cluster.local().backUp();
          return () -> {
            estate.safety.across(() -> cluster.local().restore(backup, true));
            workloads.all.forEach(Workload::restored);
          };
        },
        true);
  }

  static Ordeal lostNode(TestCluster cluster, Estate estate) {
    return new Ordeal(
        "lost node",
        () -> {
          String node = estate.busyEdgeNode();
          estate.safety.lost(node);
          cluster.nodes().heartbeats().silence(node);
          return () -> {
            awaitEmptied(cluster, estate, node);
            estate.safety.found(node);
            cluster.nodes().heartbeats().resume(node);
          };
        },
        true);
  }

  private static void awaitEmptied(TestCluster cluster, Estate estate, String node) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(250))
        .untilAsserted(() -> {
          assertThat(cluster.get(Kinds.NODE, node).getSpec().getTaintsList())
              .as("the taints of the lost node")
              .anyMatch(it -> it.getEffect().equals("NoExecute"));
          assertThat(estate.pods(Estate.DATABASE))
              .as("the pods on the lost node")
              .allMatch(it -> it.isTerminating() || !it.text("spec", "nodeName").equals(node));
        });
  }

  /** Each manager takes over in the middle of the other's work. */
  static Ordeal stockTurn(TestCluster cluster, Binary binary, Faults faults, Workloads workloads) {
    return new Ordeal(
        "turn of the stock manager",
        () -> {
          faults.kill();
          faults.end();
          workloads.checkBounds();
          workloads.all.forEach(Workload::handToStock);
          binary.startStock();
          cluster.create(Manifest.replicaSet("probe", 0));
          cluster.awaitRollout(Kinds.REPLICA_SET, "probe");
          cluster.delete(Kinds.REPLICA_SET, "probe");
          return () -> {
            faults.kill();
            var left = new Statuses(cluster);
            workloads.all.forEach(workload -> workload.takeBack(left));
            binary.start();
          };
        },
        false);
  }
}
