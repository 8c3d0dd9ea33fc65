package dev.ballast.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.V1Apps.ReplicaSetCondition;
import io.kubernetes.client.proto.V1Apps.ReplicaSetStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void documentsCompareAlikeButAFirstStatusIsAlwaysNews(String one, String other, boolean same) {
    assertThat(SemanticEquality.same(Json.parse(one), Json.parse(other))).isEqualTo(same);
  }
}
