package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Nodes that join and that are lost. */
final class NodeStories {

  private NodeStories() {}

  static List<Story> all() {
    return List.of(lostNode(), podRanges());
  }

  private static Story lostNode() {
    var toleration =
        Map.of(
            "key",
            "node.kubernetes.io/unreachable",
            "operator",
            "Exists",
            "effect",
            "NoExecute",
            "tolerationSeconds",
            5);
    return Story.of("lost-node", "node-lifecycle", "taint-eviction")
        .given((run, controllers) -> {
          controllers.watching("kube-node-lease").flag("node-monitor-grace-period", "12s");
          var labels =
              Map.of(
                  "topology.kubernetes.io/zone", run.namespace(), "beta.kubernetes.io/os", "linux");
          run.nodes()
              .names()
              .forEach(it -> run.nodes().patch(it, Map.of("metadata", Map.of("labels", labels))));
          run.nodes().heartbeats().beat();
          run.create(
              Manifest.pod("lost", "web")
                  .with("spec.nodeName", node(run, 0))
                  .with("spec.tolerations", List.of(toleration)));
          run.create(
              Manifest.pod("live", "web")
                  .with("spec.nodeName", node(run, 1))
                  .with("spec.tolerations", List.of(toleration)));
        })
        .tells(sweep ->
            sweep
                .step(run -> run.nodes().heartbeats().silence(node(run, 0)))
                .step(run -> run.nodes().heartbeats().resume(node(run, 0)))
                .asTimePasses(run -> run.nodes().heartbeats().beat())
                .settlingFor(Duration.ofSeconds(22))
                .invariant(run -> {
                  assertThat(run.get(Kinds.POD, "live").isActive())
                      .as("the live node's pod stays")
                      .isTrue();
                  assertThat(run.get(Kinds.NODE, node(run, 1)).getSpec().getTaintsList()).isEmpty();
                })
                .atTheEnd(run -> {
                  assertThat(run.find(Kinds.POD, "lost")).isEmpty();
                  assertThat(run.get(Kinds.NODE, node(run, 0)).getSpec().getTaintsList()).isEmpty();
                }));
  }

  private static Story podRanges() {
    return Story.of("pod-ranges", "node-ipam")
        .given((_, controllers) ->
            controllers.flag("allocate-node-cidrs", "true").flag("cluster-cidr", "10.244.0.0/16"))
        .tells(sweep ->
            sweep
                .step(run -> run.nodes().add(Map.of()))
                .invariant(run ->
                    assertThat(ranges(run).filter(it -> !it.isEmpty())).doesNotHaveDuplicates())
                .atTheEnd(run -> assertThat(ranges(run)).doesNotContain("")));
  }

  private static String node(TestCluster run, int index) {
    return run.nodes().names().get(index);
  }

  private static Stream<String> ranges(TestCluster run) {
    return run.list(Kinds.NODE).stream().map(it -> it.getSpec().getPodCIDR());
  }
}
