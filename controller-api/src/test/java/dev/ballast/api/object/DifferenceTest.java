package dev.ballast.api.object;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1Apps.Deployment;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DifferenceTest {
  @Test
  void modelsDifferByFieldAndListItemsByTheirType() {
    var before = Deployment.newBuilder();
    before.getMetadataBuilder().setResourceVersion("1").putLabels("a", "1");
    before
        .getStatusBuilder()
        .setReplicas(2)
        .setReadyReplicas(0)
        .addConditionsBuilder()
        .setType("Available")
        .setStatus("False");
    var after = Deployment.newBuilder();
    after.getMetadataBuilder().putLabels("a", "2");
    after.getStatusBuilder().setReplicas(3).addConditionsBuilder().setType("New");
    after
        .getStatusBuilder()
        .addConditionsBuilder()
        .setType("Available")
        .setStatus("False")
        .setLastUpdateTime(Timestamps.of(Instant.ofEpochSecond(60)));

    assertThat(lines(before.build(), after.build()))
        .containsExactly(
            "metadata.labels.a: \"1\" -> \"2\"",
            "status.replicas: 2 -> 3",
            "status.conditions[Available].lastUpdateTime: unset -> \"1970-01-01T00:01:00Z\"",
            "status.conditions[New].type: unset -> \"New\"");
  }

  @Test
  void secretsAreWithheldAndUsersTextStaysOnOneLine() {
    Json created =
        Json.parse("{\"env\": [{\"name\": \"KEY\", \"value\": \"s3cret\"}], \"a\\nb\": \"c\\nd\"}");

    assertThat(lines(null, created))
        .contains("env[KEY].value: unset -> \"withheld\"", "a?b: unset -> \"c\\nd\"")
        .noneMatch(line -> line.contains("s3cret"));
  }

  private static List<String> lines(Object before, Object after) {
    return Difference.between(before, after).stream().map(Difference::toString).toList();
  }

  @Test
  void aJsonPatchShowsWhatItChangesUnlessOneOfItsTestsFails() {
    Json object = Json.parse("{\"metadata\":{\"finalizers\":[\"a\",\"b\"]},\"data\":{}}");
    String operations =
        """
        [{"op": "test", "path": "/metadata/finalizers/1", "value": "%s"},
         {"op": "remove", "path": "/metadata/finalizers/1"},
         {"op": "add", "path": "/data/token", "value": "secret"}]
        """;

    assertThat(Difference.ofOperations(object, Json.parse(operations.formatted("b"))))
        .map(Difference::toString)
        .containsExactly(
            "metadata.finalizers.1: \"b\" -> unset", "data.token: unset -> \"withheld\"");
    assertThat(Difference.ofOperations(object, Json.parse(operations.formatted("c")))).isEmpty();
  }
}
