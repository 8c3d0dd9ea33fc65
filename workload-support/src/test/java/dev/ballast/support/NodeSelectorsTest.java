package dev.ballast.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1.NodeSelector;
import io.kubernetes.client.proto.V1.NodeSelectorRequirement;
import io.kubernetes.client.proto.V1.NodeSelectorTerm;
import io.kubernetes.client.proto.V1.PodSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSelectorsTest {
  private static final Map<String, String> LABELS = Map.of("disk", "ssd", "cores", "8");

  @ParameterizedTest
  @CsvSource({
    "disk, In, hdd ssd, true",
    "disk, In, hdd, false",
    "zone, In, a, false",
    "disk, NotIn, ssd, false",
    "zone, NotIn, a, true",
    "zone, NotIn, , false",
    "disk, Exists, , true",
    "zone, Exists, , false",
    "zone, DoesNotExist, , true",
    "cores, Gt, 7, true",
    "cores, Gt, 8, false",
    "cores, Lt, 10, true",
    "disk, Lt, 10, false",
    "disk, Like, ssd, false"
  })
  void eachOperatorTestsItsLabel(String key, String operator, String values, boolean matches) {
    var requirement =
        NodeSelectorRequirement.newBuilder()
            .setKey(key)
            .setOperator(operator)
            .addAllValues(values == null ? List.of() : List.of(values.split(" ")));
    var selector =
        NodeSelector.newBuilder()
            .addNodeSelectorTerms(NodeSelectorTerm.newBuilder().addMatchExpressions(requirement));

    assertThat(NodeSelectors.matches(selector.build(), "a", LABELS)).isEqualTo(matches);
  }

  @Test
  void oneMatchingTermIsEnoughAndAnEmptyOneMatchesNothing() {
    NodeSelector selector =
        NodeSelectors.only("a").toBuilder()
            .addNodeSelectorTerms(NodeSelectorTerm.getDefaultInstance())
            .build();

    assertThat(NodeSelectors.matches(selector, "a", LABELS)).isTrue();
    assertThat(NodeSelectors.matches(selector, "b", LABELS)).isFalse();
  }

  @Test
  void anUnboundPodsNodeIsReadFromItsAffinity() {
    var pod = PodSpec.newBuilder();
    assertThat(NodeSelectors.target(pod.build())).isEmpty();

    pod.getAffinityBuilder()
        .getNodeAffinityBuilder()
        .setRequiredDuringSchedulingIgnoredDuringExecution(NodeSelectors.only("a"));

    assertThat(NodeSelectors.target(pod.build())).isEqualTo("a");
    assertThat(NodeSelectors.target(pod.setNodeName("b").build())).isEqualTo("b");
  }
}
