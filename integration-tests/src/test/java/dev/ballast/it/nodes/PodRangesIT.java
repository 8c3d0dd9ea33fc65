package dev.ballast.it.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kinds;
import dev.ballast.node.model.NodeView;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PodRangesIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private Fleet fleet;

  @BeforeEach
  void nodes() {
    fleet = new Fleet(cluster);
  }

  private Controllers allocating(String clusterCidr, String... more) {
    return fleet
        .controllers(Stream.concat(Stream.of("nodeipam"), Stream.of(more)).toArray(String[]::new))
        .flag("allocate-node-cidrs", "true")
        .flag("cluster-cidr", clusterCidr);
  }

  private void preset(String node, String... ranges) {
    cluster
        .nodes()
        .patch(node, Map.of("spec", Map.of("podCIDR", ranges[0], "podCIDRs", List.of(ranges))));
  }

  private List<String> holders(String range) {
    return cluster.list(NodeView.KIND).stream()
        .filter(it -> it.podCidrs().contains(range))
        .map(NodeView::name)
        .toList();
  }

  @Test
  void nodesGetABlockOfEachFamilyAndAStrayOneIsOnlyReported() {
    preset(fleet.a, "10.96.1.0/25");
    preset(fleet.b, "192.168.0.0/24");

    Controllers controllers =
        allocating("10.96.0.0/16,fd00:244::/56", "ttl")
            .flag("service-cluster-ip-range", "10.96.0.0/24")
            .start();

    NodeView node =
        cluster.await(
            NodeView.KIND, fleet.c, it -> !it.podCidrs().isEmpty() && it.ttl().equals("0"));
    assertThat(node.podCidrs().getFirst())
        .startsWith("10.96.")
        .isNotIn("10.96.0.0/24", "10.96.1.0/24");
    assertThat(node.podCidrs().getLast()).startsWith("fd00:244:").endsWith("/64");
    await().until(() -> fleet.events(fleet.b).contains("CIDROutsideClusterRange"));
    assertThat(controllers.metrics())
        .contains("node_ipam_controller_cirdset_max_cidrs{clusterCIDR=\"10.96.0.0/16\"} 256.0");
  }

  @Test
  void lostRepliesAndALateWatchGiveTheLastBlockToOneNodeUntilThatIsGone() {
    preset(fleet.a, "10.244.0.0/24");
    Fault lost =
        cluster
            .network()
            .loseReply(request -> {
              if (request.is("patch", "nodes")) {
                cluster.network().stallWatches("nodes");
              }
              return request.is("patch", "nodes");
            });
    allocating("10.244.0.0/23").start();
    await().until(() -> !holders("10.244.1.0/24").isEmpty());
    fleet.tickUntil(() -> lost.hits() >= 2);
    fleet.tick(3);
    List<String> first = holders("10.244.1.0/24");
    assertThat(first).hasSize(1);
    String waiting = first.contains(fleet.b) ? fleet.c : fleet.b;
    await().until(() -> fleet.events(waiting).contains("CIDRNotAvailable"));

    lost.end();
    cluster.network().dropWatches("nodes");
    cluster.delete(Kinds.NODE, first.getFirst());

    fleet.tickUntil(() -> holders("10.244.1.0/24").size() == 1);
  }
}
