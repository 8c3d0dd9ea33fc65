package dev.ballast.apps.daemonset;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.support.KubernetesJson;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.Taint;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets, nodes and pods in a shorthand for tables. minReadySeconds is 10. */
final class Samples {
  static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  private static final Owner OWNER = new Owner("apps/v1", "DaemonSet", "agent", "set", true, true);

  private Samples() {}

  /** {@code OnDelete}, or maxSurge and maxUnavailable, such as {@code 0/25%}. Its hash is n. */
  static DaemonSpec set(String strategy) {
    Json update = Json.EMPTY.with("type", strategy);
    if (strategy.contains("/")) {
      List<Object> bounds =
          Stream.of(strategy.split("/", -1))
              .<Object>map(it -> it.endsWith("%") ? it : Integer.valueOf(it))
              .toList();
      update =
          update
              .with("type", "RollingUpdate")
              .with(
                  "rollingUpdate",
                  Map.of("maxSurge", bounds.get(0), "maxUnavailable", bounds.get(1)));
    }
    Json set =
        Json.parse(
                """
                {"metadata": {"name": "agent", "uid": "set", "annotations": {"deprecated.daemonset.template.generation": "7"}},
                 "spec": {"minReadySeconds": 10}}
                """)
            .with(List.of("spec", "updateStrategy"), update);
    return DaemonSpec.of(
        KubernetesJson.toModel(set, DaemonSet.getDefaultInstance()).orElseThrow(), List.of("n"));
  }

  /**
   * Nodes 0, 1 and so on, each as its pods, oldest first and joined by +, or as _ for none. S:
   * marks a node with a NoSchedule taint, E: one with NoExecute, and G: one that is gone.
   */
  static NodeLedger ledger(String strategy, String nodes) {
    var ledger = new NodeLedger(set(strategy));
    String[] each = nodes.split(" ", -1);
    for (int n = 0; n < each.length; n++) {
      put(ledger, n, each[n], Instant.EPOCH, NOW);
    }
    return ledger;
  }

  static void put(NodeLedger ledger, int node, String text, Instant backoffEnd, Instant now) {
    String[] each = text.replaceFirst(".:", "").split("\\+", -1);
    List<DaemonPod> pods =
        IntStream.range(0, each.length)
            .filter(n -> each[n].matches("[ong].*"))
            .mapToObj(n -> pod(node, n, each[n]))
            .toList();
    List<Taint> taints =
        text.matches("[SE]:.*")
            ? List.of(
                Taint.newBuilder()
                    .setKey("k")
                    .setEffect(text.startsWith("S") ? "NoSchedule" : "NoExecute")
                    .build())
            : List.of();
    var metadata = Metadata.of(ObjectMeta.newBuilder().setName("" + node).build());
    ledger.put(
        "" + node,
        text.startsWith("G:") ? null : new DaemonNode(metadata, taints, false),
        pods,
        backoffEnd,
        now);
  }

  /**
   * An old pod (o), a new one (n), or one that is new by its generation (g). It is available,
   * unless it is unready (-), young (~), unbound (?) or failed (x). It may be terminating (t).
   */
  private static DaemonPod pod(int node, int age, String text) {
    var labels =
        Map.of(
            Revision.POD_LABEL,
            text.substring(0, 1),
            "pod-template-generation",
            text.startsWith("g") ? "7" : "6");
    var metadata =
        new Metadata(
            Key.of(node + "" + (char) ('a' + age)),
            "",
            "",
            0,
            labels,
            List.of(OWNER),
            List.of(),
            NOW.plusSeconds(age),
            text.contains("t") ? NOW.plusSeconds(30) : null);
    Instant ready =
        text.matches(".*[-?x].*") ? null : NOW.minusSeconds(text.contains("~") ? 1 : 3600);
    return new DaemonPod(
        metadata,
        "" + node,
        !text.contains("?"),
        text.contains("x") ? Pod.Phase.FAILED : Pod.Phase.RUNNING,
        ready,
        Map.of());
  }

  /** Such as "+2 -0a", for a pod on node 2 and the end of node 0's oldest. */
  static String describe(List<String> create, List<DaemonPod> delete) {
    String text =
        Stream.concat(
                create.stream().map(it -> "+" + it), delete.stream().map(it -> "-" + it.name()))
            .collect(Collectors.joining(" "));
    return text.isEmpty() ? "nothing" : text;
  }
}
