package dev.ballast.policy.bootstrap;

import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BootstrapTokensTest {
  private static V1.Secret token(String name, Map<String, String> changes) {
    var data =
        new HashMap<>(
            Map.of(
                "token-id",
                "abcdef",
                "token-secret",
                "0123456789abcdef",
                "usage-bootstrap-signing",
                "true"));
    data.putAll(changes);
    var token = V1.Secret.newBuilder();
    token.getMetadataBuilder().setNamespace("kube-system").setName(name);
    data.forEach((key, value) -> token.putData(key, ByteString.copyFromUtf8(value)));
    return token.build();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bootstrap-token-abcdef |                                 |
          bootstrap-token-abcdef | expiration=2030-06-15T12:00:01Z |
          bootstrap-token-abcdef | expiration=2030-06-15T12:00:00Z | its expiration
          bootstrap-token-abcdef | usage-bootstrap-signing=True    | usage-bootstrap-signing
          bootstrap-token-abcdef | token-secret=                   | no token-secret
          bootstrap-token-ghijkl |                                 | its name
          bootstrap-token-abc    | token-id=abc                    | its name
          """)
  void onlyAWholeLiveSigningTokenSigns(String name, String changes, String fault) {
    Optional<String> why = BootstrapTokens.whyNotSigning(token(name, pairs(changes)), NOW);
    assertThat(why.isPresent()).isEqualTo(fault != null);
    why.ifPresent(text -> assertThat(text).contains(fault));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                |
          2030-01-02T03:04:05Z              | 2030-01-02T03:04:05Z
          2030-01-02T03:04:05+05:30         | 2030-01-01T21:34:05Z
          2030-01-02T03:04:05-23:30         | 2030-01-03T02:34:05Z
          2030-01-02T3:04:05,5Z             | 2030-01-02T03:04:05.5Z
          2030-01-02T03:04:05.1234567891Z   | 2030-01-02T03:04:05.123456789Z
          2030-01-02T03:04Z                 | 1970-01-01T00:00:00Z
          2030-02-30T03:04:05Z              | 1970-01-01T00:00:00Z
          tomorrow                          | 1970-01-01T00:00:00Z
          """)
  void anExpirationIsReadAsTheServerReadsIt(String text, Instant expected) {
    assertThat(BootstrapTokens.expiration(token("any", Map.of("expiration", text))))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @Test
  void signaturesAreReplacedAndOtherKeysKept() {
    V1.Secret token = token("bootstrap-token-abcdef", Map.of());
    var before =
        V1.ConfigMap.newBuilder()
            .putAllData(
                Map.of("kubeconfig", "server: one", "jws-kubeconfig-gone00", "x", "note", "mine"))
            .build();

    V1.ConfigMap after = ClusterInfo.signedBy(List.of(token), before);

    assertThat(after.getDataMap())
        .isEqualTo(
            Map.of(
                "kubeconfig",
                "server: one",
                "note",
                "mine",
                "jws-kubeconfig-abcdef",
                "eyJhbGciOiJIUzI1NiIsImtpZCI6ImFiY2RlZiJ9..aX_OSrrGw8sEVvXeCoxwbbsgUS63JsRIVAzTK-z4jIQ"));
    assertThat(ClusterInfo.isSignedBy(token, before)).isFalse();
    assertThat(ClusterInfo.isSignedBy(token, after)).isTrue();
    assertThat(ClusterInfo.signedBy(List.of(token), after)).isEqualTo(after);
  }

  @Test
  void withoutAKubeconfigNothingIsSigned() {
    var empty = V1.ConfigMap.getDefaultInstance();
    assertThat(ClusterInfo.signedBy(List.of(token("bootstrap-token-abcdef", Map.of())), empty))
        .isEqualTo(empty);
  }
}
