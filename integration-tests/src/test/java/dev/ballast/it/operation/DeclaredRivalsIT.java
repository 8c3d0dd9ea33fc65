package dev.ballast.it.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.Controller;
import dev.ballast.api.Result;
import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.HostedController.Phase;
import dev.ballast.runtime.ServiceRegistry;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A controller that shares its objects with other stock controllers names its own field. */
class DeclaredRivalsIT {
  private static final Kind<Node> NODES = Kinds.NODE;

  @RegisterExtension final TestCluster cluster = new TestCluster();

  private HostedController add(Instance ballast, String name, String subresource, String... path) {
    Controller<Key> controller =
        Controller.keyed(name)
            .watches(NODES)
            .rivalWrites(NODES.type(), subresource, path)
            .runs(_ -> _ -> Result.done());
    HostedController hosted =
        ballast.host.add(controller, true, ballast, ServiceRegistry.inMemory());
    hosted.start();
    return hosted;
  }

  private void stockWritesStatus(String node, String field, Object value) {
    var patch = Patch.merge(Map.of("status", Map.of(field, value))).on("status");
    cluster.writer().as("kube-controller-manager").patch(NODES, Key.of(node), patch);
  }

  @Test
  void onlyAChangeToItsOwnFieldStandsItDown() {
    String node = cluster.nodes().add(Map.of());
    stockWritesStatus(node, "conditions", List.of(Map.of("type", "Ready", "status", "Unknown")));
    var ballast = new Instance(cluster, true);
    HostedController lifeCycle = add(ballast, "life-cycle", "status", "status", "conditions");
    HostedController attach = add(ballast, "attach", "status", "status", "volumesAttached");
    ballast.start(Optional.empty(), false);
    var writes = new AtomicInteger();

    await()
        .until(() -> {
          stockWritesStatus(
              node,
              "volumesAttached",
              List.of(Map.of("name", "disk-" + writes.incrementAndGet(), "devicePath", "")));
          return attach.state().phase() == Phase.STOOD_DOWN;
        });
    assertThat(lifeCycle.state().phase()).isEqualTo(Phase.RUNNING);

    await()
        .until(() -> {
          stockWritesStatus(
              node,
              "conditions",
              List.of(
                  Map.of(
                      "type",
                      "Ready",
                      "status",
                      "Unknown",
                      "message",
                      "" + writes.incrementAndGet())));
          return lifeCycle
              .state()
              .detail()
              .equals("kube-controller-manager wrote status.conditions of Node " + node);
        });
  }
}
