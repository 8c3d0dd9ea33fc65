package dev.ballast.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.V1Apps.ReplicaSetCondition;
import io.kubernetes.client.proto.V1Apps.ReplicaSetStatus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SemanticEqualityTest {
  @Test
  void zeroesThatTheServerSpellsOutAreNoChange() {
    var condition = ReplicaSetCondition.newBuilder().setType("ReplicaFailure");
    var ours = ReplicaSetStatus.newBuilder().addConditions(condition).build();
    var servers =
        ReplicaSetStatus.newBuilder()
            .setReadyReplicas(0)
            .addConditions(condition.setMessage(""))
            .build();
    assertThat(SemanticEquality.same(ours, servers)).isTrue();
    assertThat(SemanticEquality.same(ours.toBuilder().setReadyReplicas(1).build(), servers))
        .isFalse();
    assertThat(SemanticEquality.same(ours.toBuilder().clearConditions().build(), servers))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"s":{"n":1,"m":0,"c":[]}} | {"s":{"n":1}} | true
          {"s":{"n":1}}              | {"s":{"n":2}} | false
          {"s":{"n":1}}              | {"s":{}}      | false
          {"s":[1,2]}                | {"s":[2,1]}   | false
          {"s":{"n":0}}              | {}            | false
          """)
  void builtInDocumentsCompareAlikeButAFirstStatusIsAlwaysNews(
      String one, String other, boolean same) {
    for (String version : List.of("v1", "apps/v1", "resource.k8s.io/v1")) {
      assertThat(SemanticEquality.same(document(version, one), document(version, other)))
          .isEqualTo(same);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"false", "0", "\"\"", "[]", "{}"})
  void aCustomResourcesZeroIsAChange(String zero) {
    for (String version : List.of("example.com/v1", "gateway.networking.k8s.io/v1")) {
      Json before = document(version, "{\"status\": {\"n\": 1}}");
      Json after = before.with(List.of("status", "ready"), Json.parse(zero));

      assertThat(SemanticEquality.same(before, after)).isFalse();
      assertThat(SemanticEquality.same(after, before)).isFalse();
      assertThat(SemanticEquality.same(after, Json.parse(after.toString()))).isTrue();
    }
  }

  @Test
  void aCustomResourcesNumbersCompareByValueAndANullIsAbsent() {
    assertThat(
            SemanticEquality.same(
                document("example.com/v1", "{\"status\": {\"n\": 1}}"),
                document("example.com/v1", "{\"status\": {\"m\": null}}")
                    .with(List.of("status", "n"), 1.0)))
        .isTrue();
  }

  private static Json document(String apiVersion, String text) {
    return Json.parse(text).with("apiVersion", apiVersion);
  }
}
