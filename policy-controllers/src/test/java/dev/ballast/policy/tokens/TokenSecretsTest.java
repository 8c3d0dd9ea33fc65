package dev.ballast.policy.tokens;

import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.model;
import static dev.ballast.policy.Samples.pairs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Timestamps;
import dev.ballast.policy.Samples;
import io.kubernetes.client.proto.V1;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.security.Signature;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenSecretsTest {
  private static final V1.ServiceAccount ROBOT =
      model(V1.ServiceAccount.class, "metadata { namespace: 'team' name: 'robot' uid: 'u1' }");
  private static final ByteString CA = ByteString.copyFromUtf8("ours");

  private static V1.Secret secret(String uid, String data) {
    var secret = V1.Secret.newBuilder();
    secret.getMetadataBuilder().setNamespace("team").setCreationTimestamp(Timestamps.of(NOW));
    if (uid != null) {
      secret.getMetadataBuilder().putAnnotations("kubernetes.io/service-account.uid", uid);
    }
    pairs(data).forEach((key, value) -> secret.putData(key, ByteString.copyFromUtf8(value)));
    return secret.build();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                                  | token=new, namespace=team, ca.crt=ours
          token=, mine=x                          | token=new, namespace=team, ca.crt=ours, mine=x
          token=old, namespace=other, ca.crt=past | token=old, namespace=other, ca.crt=ours
          token=old, ca.crt=ours                  | token=old, namespace=team, ca.crt=ours
          """)
  void fillingNeverReplacesAToken(String before, String after) {
    assertThat(TokenSecrets.isFilled(secret(null, before), CA)).isFalse();
    assertThat(TokenSecrets.filled(secret(null, before), ROBOT, CA, () -> "new"))
        .isEqualTo(secret("u1", after));
    assertThat(TokenSecrets.isFilled(secret(null, after), CA)).isTrue();
  }

  @Test
  void knowingNoCaErasesNone() {
    V1.Secret secret = secret("u1", "token=old, namespace=team, ca.crt=past");
    assertThat(TokenSecrets.isFilled(secret, ByteString.EMPTY)).isTrue();
    assertThat(TokenSecrets.filled(secret, ROBOT, ByteString.EMPTY, () -> "new")).isEqualTo(secret);
  }

  @Test
  void onlyASecretThatNeverHadAnAccountWaitsForOne() {
    assertThat(TokenSecrets.keptUntil(secret(null, ""))).isEqualTo(NOW.plusSeconds(60));
    assertThat(TokenSecrets.keptUntil(secret(null, "token=old"))).isBefore(NOW);
    assertThat(TokenSecrets.keptUntil(secret("u0", ""))).isBefore(NOW);
    assertThat(TokenSecrets.belongsTo(secret("u0", ""), ROBOT)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "RSA, RS256, SHA256withRSA",
    "secp256r1, ES256, SHA256withECDSAinP1363Format",
    "secp384r1, ES384, SHA384withECDSAinP1363Format",
    "secp521r1, ES512, SHA512withECDSAinP1363Format"
  })
  void aTokenNamesItsKeyAndItsAccount(
      String type, String alg, String algorithm, @TempDir Path folder) throws Exception {
    KeyPair keys = Samples.keys(type);

    List<String> parts =
        List.of(
            new TokenIssuer(Samples.file(folder, "key", Samples.pkcs8(keys)))
                .issue(ROBOT, "key")
                .split("\\."));

    byte[] id = MessageDigest.getInstance("SHA-256").digest(keys.getPublic().getEncoded());
    assertThat(decoded(parts.get(0)))
        .isEqualTo(
            Map.of("alg", alg, "kid", Base64.getUrlEncoder().withoutPadding().encodeToString(id)));
    assertThat(decoded(parts.get(1)))
        .isEqualTo(
            Map.of(
                "iss", "kubernetes/serviceaccount",
                "sub", "system:serviceaccount:team:robot",
                "kubernetes.io/serviceaccount/namespace", "team",
                "kubernetes.io/serviceaccount/secret.name", "key",
                "kubernetes.io/serviceaccount/service-account.name", "robot",
                "kubernetes.io/serviceaccount/service-account.uid", "u1"));
    var verifier = Signature.getInstance(algorithm);
    verifier.initVerify(keys.getPublic());
    verifier.update((parts.get(0) + "." + parts.get(1)).getBytes(UTF_8));
    assertThat(verifier.verify(Base64.getUrlDecoder().decode(parts.get(2)))).isTrue();
  }

  private static Map<String, String> decoded(String part) {
    return Json.parse(new String(Base64.getUrlDecoder().decode(part), UTF_8)).texts();
  }
}
