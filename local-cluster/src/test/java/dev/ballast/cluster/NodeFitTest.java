package dev.ballast.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeFitTest {
  private static boolean fits(String podSpec, String nodeSpec) {
    String metadata = "{name: a, labels: {disk: ssd, cores: '8'}}";
    return new NodeFit(
            Document.parse("{spec: {%s}}".formatted(podSpec)),
            Document.parse("{metadata: %s, spec: {%s}}".formatted(metadata, nodeSpec)))
        .holds();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          disk: ssd           | true
          disk: hdd           | false
          disk: ssd, gpu: ""  | false
          """)
  void aNodeNeedsEveryLabelOfTheSelector(String selector, boolean fits) {
    assertThat(fits("nodeSelector: {%s}".formatted(selector), "")).isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {matchFields: [{key: metadata.name, operator: In, values: [a]}]}          | true
          {matchFields: [{key: metadata.name, operator: In, values: [b]}]}          | false
          {matchExpressions: [{key: gpu, operator: NotIn, values: [big]}]}          | true
          {matchExpressions: [{key: disk, operator: DoesNotExist}]}                 | false
          {matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]}           | true
          {matchExpressions: [{key: gpu, operator: Lt, values: ["4"]}]}             | false
          {}                                                                        | false
          {}, {matchExpressions: [{key: disk, operator: Exists}]}                   | true
          """)
  void aNodeNeedsOneTermOfTheRequiredAffinity(String terms, boolean fits) {
    String affinity =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: ["
            + terms
            + "]}}}";
    assertThat(fits(affinity, "")).isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                    | taints: [{key: k, effect: NoSchedule}]           | false
          ''                                    | taints: [{key: k, effect: PreferNoSchedule}]     | true
          {key: k, value: v}                    | taints: [{key: k, value: v, effect: NoExecute}]  | true
          {key: k, value: w}                    | taints: [{key: k, value: v, effect: NoExecute}]  | false
          {operator: Exists, effect: NoExecute} | taints: [{key: k, effect: NoSchedule}]           | false
          ''                                    | unschedulable: true                              | false
          {operator: Exists}                    | unschedulable: true                              | true
          """)
  void aPodMustTolerateTheTaintsAndTheCordon(String toleration, String node, boolean fits) {
    assertThat(fits("tolerations: [%s]".formatted(toleration), node)).isEqualTo(fits);
  }
}
