package dev.ballast.housekeeping.namespace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeletionConditionsTest {
  private static final V1.Namespace NAMESPACE =
      V1.Namespace.newBuilder()
          .setSpec(V1.NamespaceSpec.newBuilder().addFinalizers("kubernetes"))
          .build();
  private static final Remains STUCK =
      Remains.of(
              Kinds.POD.type(),
              Stream.of("d", "c", "b", "a").map(DeletionConditionsTest::held).toList())
          .and(Remains.undiscovered(Set.of("metrics.k8s.io/v1beta1")));

  private static Metadata held(String name) {
    return new Metadata(
        new Key("team", name),
        name,
        "1",
        0,
        Map.of(),
        List.of(),
        List.of("example.com/hold"),
        Instant.EPOCH,
        Instant.EPOCH);
  }

  @Test
  void theConditionsNameThePodsFinalizersAndApisThatBlock() {
    var conditions =
        DeletionConditions.report(NAMESPACE, STUCK, Instant.EPOCH).getStatus().getConditionsList();
    assertThat(conditions)
        .extracting(V1.NamespaceCondition::getReason)
        .containsExactly(
            "DiscoveryFailed",
            "ParsedGroupVersions",
            "ContentDeleted",
            "SomeResourcesRemain",
            "SomeFinalizersRemain");
    assertThat(conditions.get(0).getMessage()).endsWith("metrics.k8s.io/v1beta1");
    assertThat(conditions.get(3).getMessage()).endsWith(": pods (a, b, c and 1 more)");
    assertThat(conditions.get(4).getMessage()).contains("example.com/hold on pods/a");
  }

  @Test
  void theSameRemainsChangeNothingLater() {
    V1.Namespace reported = DeletionConditions.report(NAMESPACE, STUCK, Instant.EPOCH);
    assertThat(DeletionConditions.report(reported, STUCK, Instant.EPOCH.plusSeconds(60)))
        .isEqualTo(reported);
    assertThat(
            DeletionConditions.report(reported, Remains.NOTHING, Instant.EPOCH)
                .getStatus()
                .getConditionsList())
        .hasSize(5)
        .allMatch(it -> it.getStatus().equals("False"));
  }

  @Test
  void explainNamesEachCauseWithItsAdvice() {
    Explanation explanation = NamespaceExplainer.explain(NAMESPACE, STUCK, true);
    assertThat(explanation.verdict())
        .contains("pods (a, b, c and 1 more)", "example.com/hold", "metrics.k8s.io/v1beta1");
    assertThat(explanation.advice()).hasSize(3);
  }

  @Test
  void explainCallsANamespaceEmptyOnlyIfItCouldReadEverything() {
    assertThat(NamespaceExplainer.explain(NAMESPACE, Remains.NOTHING, true).verdict())
        .contains("is empty");
    assertThat(NamespaceExplainer.explain(NAMESPACE, Remains.NOTHING, false).verdict())
        .doesNotContain("is empty");
  }
}
