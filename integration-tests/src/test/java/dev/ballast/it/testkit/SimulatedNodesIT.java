package dev.ballast.it.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.cluster.Heartbeats;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SimulatedNodesIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void aPodWaitsForANodeThatFitsAndThenGetsAddresses() {
    String node = cluster.nodes().add(Map.of("disk", "ssd"));
    var taints = List.of(Map.of("key", "repair", "effect", "NoSchedule"));
    cluster.nodes().patch(node, Map.of("spec", Map.of("taints", taints)));

    cluster.create(Manifest.pod("db", "db").with("spec.nodeSelector.disk", "ssd"));
    cluster.await(Kinds.POD, "db", pod -> pod.trouble() != null && pod.node().isEmpty());
    cluster.nodes().patch(node, Map.of("spec", Map.of("taints", List.of())));

    assertThat(cluster.await(Kinds.POD, "db", Pod::ready).node()).isEqualTo(node);
    assertThat(cluster.get(Kinds.WHOLE_POD, "db").getStatus().getPodIPsList())
        .extracting(V1.PodIP::getIp)
        .satisfiesExactly(
            four -> assertThat(four).startsWith("10.244."),
            six -> assertThat(six).startsWith("fd00:244::"));
  }

  @Test
  void aSilentNodeRenewsNoLeaseAndStartsNoPodUntilItResumes() {
    Heartbeats heartbeats = cluster.nodes().heartbeats();
    String silent = cluster.nodes().names().getFirst();
    String live = cluster.nodes().names().getLast();
    heartbeats.beat();
    String silentSince = renewal(silent);
    String liveSince = renewal(live);

    heartbeats.silence(silent);
    heartbeats.beat();
    cluster.create(Manifest.pod("stuck", "app").with("spec.nodeName", silent));
    cluster.create(Manifest.pod("fine", "app").with("spec.nodeName", live));
    cluster.await(Kinds.POD, "fine", Pod::ready);

    assertThat(renewal(live)).isGreaterThan(liveSince);
    assertThat(renewal(silent)).isEqualTo(silentSince);
    assertThat(cluster.get(Kinds.POD, "stuck").ready()).isFalse();

    heartbeats.resume(silent);
    cluster.await(Kinds.POD, "stuck", Pod::ready);
    assertThat(renewal(silent)).isGreaterThan(silentSince);
  }

  private String renewal(String node) {
    String leases = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/";
    return cluster.local().api().get(leases + node).text("spec", "renewTime");
  }
}
