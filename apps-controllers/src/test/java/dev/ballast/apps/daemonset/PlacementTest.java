package dev.ballast.apps.daemonset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.KubernetesJson;
import dev.ballast.support.NodeSelectors;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.PodSpec;
import io.kubernetes.client.proto.V1.Taint;
import io.kubernetes.client.proto.V1.Toleration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                      | unreachable:NoExecute          | RUN
          {}                                      | unschedulable:NoSchedule       | RUN
          {}                                      | other:PreferNoSchedule         | RUN
          {}                                      | not-ready:NoSchedule           | STAY
          {}                                      | network-unavailable:NoSchedule | STAY
          {"hostNetwork":true}                    | network-unavailable:NoSchedule | RUN
          {}                                      | other:NoExecute                | LEAVE
          {"tolerations":[{"operator":"Exists"}]} | other:NoExecute                | RUN
          {"nodeSelector":{"disk":"ssd"}}         | other:NoSchedule               | LEAVE
          {"nodeName":"elsewhere"}                | other:NoSchedule               | LEAVE
          """)
  void selectorsAndTaintsDecide(String template, String taint, Placement.Fit fit) {
    String[] parts = taint.split(":", -1);
    var node =
        new DaemonNode(
            Metadata.of(ObjectMeta.newBuilder().setName("here").build()),
            List.of(
                Taint.newBuilder()
                    .setKey("node.kubernetes.io/" + parts[0])
                    .setEffect(parts[1])
                    .build()),
            false);

    assertThat(placement(template).fit(node)).isEqualTo(fit);
  }

  @Test
  void aPodIsPinnedKeepsItsOtherAffinitiesAndIsNeverEvictedFromALostNode() {
    PodSpec pod =
        placement(
                """
                {"tolerations": [{"key": "node.kubernetes.io/unreachable", "operator": "Exists",
                                  "effect": "NoExecute", "tolerationSeconds": 5}],
                 "affinity": {"podAntiAffinity": {}, "nodeAffinity": {
                   "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{}, {}]},
                   "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1}]}}}
                """)
            .on("here");

    var affinity = pod.getAffinity().getNodeAffinity();
    assertThat(affinity.getRequiredDuringSchedulingIgnoredDuringExecution())
        .isEqualTo(NodeSelectors.only("here"));
    assertThat(affinity.getPreferredDuringSchedulingIgnoredDuringExecutionCount()).isOne();
    assertThat(pod.getAffinity().hasPodAntiAffinity()).isTrue();
    assertThat(pod.getTolerationsList()).hasSize(6).noneMatch(Toleration::hasTolerationSeconds);
  }

  private static Placement placement(String template) {
    return Placement.of(
        KubernetesJson.toModel(Json.parse(template), PodSpec.getDefaultInstance()).orElseThrow());
  }
}
