package dev.ballast.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RevisionTest {
  @Test
  void dataIsAPatchThatReplacesTheTemplateAndKeepsUnknownFields() {
    Json template = Json.parse("{\"spec\": {\"future\": {\"b\": 0, \"a\": {}}}, \"metadata\": {}}");

    assertThat(Revision.dataOf(template).toStringUtf8())
        .isEqualTo(
            """
            {"spec":{"template":{"$patch":"replace","metadata":{},"spec":{"future":{"a":{},"b":0}}}}}\
            """);
    assertThat(revision(Revision.dataOf(template)).template()).isEqualTo(template);
  }

  @Test
  void theHashIsFnv1OfTheDataAndTheCollisionCount() {
    // FNV-1 of "a0" is 1886858602, and the digit d becomes letter (48 + d) mod 27 of the alphabet.
    assertThat(Revision.hashOf(ByteString.copyFromUtf8("a"), 0)).isEqualTo("5ddbd9db46");
    assertThat(Revision.hashOf(ByteString.copyFromUtf8("a"), 1)).isNotEqualTo("5ddbd9db46");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"metadata":{"creationTimestamp":null}} | {"metadata":{}}                       | true
          {"spec":{}}                             | {"spec":{"dnsPolicy":"ClusterFirst"}} | true
          {"spec":{}}                             | {"spec":{"dnsPolicy":"None"}}         | false
          {"spec":{}}                             | {"spec":{"hostUsers":false}}          | false
          {"spec":{"future":1}}                   | {"spec":{"future":2}}                 | false
          {"spec":{"future":1}}                   | {"spec":{}}                           | false
          {"ports":[{}]}                          | {"ports":[{"protocol":"TCP"}]}        | true
          {"volumes":[{"emptyDir":{}}]}           | {"volumes":[{}]}                      | false
          {"args":["a","b"]}                      | {"args":["b","a"]}                    | false
          """)
  void templatesAreComparedByMeaning(String stored, String asked, boolean same) {
    assertThat(revision(Revision.dataOf(Json.parse(stored))).means(Json.parse(asked)))
        .isEqualTo(same);
  }

  @ParameterizedTest
  @CsvSource({
    "app,Always",
    "host:5000/app,Always",
    "app:latest,Always",
    "app:1,IfNotPresent",
    "app@sha256:0,IfNotPresent"
  })
  void theDefaultPullPolicyFollowsTheImage(String image, String policy) {
    Json bare = Json.of(Map.of("containers", List.of(Map.of("image", image))));
    Json defaulted =
        Json.of(Map.of("containers", List.of(Map.of("image", image, "imagePullPolicy", policy))));

    assertThat(revision(Revision.dataOf(bare)).means(defaulted)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "not JSON", "[]", "{\"spec\":{\"template\":7}}"})
  void otherDataMeansNoTemplate(String data) {
    assertThat(revision(ByteString.copyFromUtf8(data)).means(Json.EMPTY)).isFalse();
  }

  private static Revision revision(ByteString data) {
    return new Revision(Metadata.of(Json.EMPTY), 1, data);
  }
}
