package dev.ballast.policy.keys;

import static dev.ballast.policy.Samples.EC;
import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.RSA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.policy.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SigningKeyTest {
  @TempDir Path folder;

  private SigningKey read(String text) throws IOException {
    return SigningKey.read(Samples.file(folder, "key", text));
  }

  private static String traditional(KeyPair keys) throws IOException {
    var info = PrivateKeyInfo.getInstance(keys.getPrivate().getEncoded());
    return keys == RSA
        ? Samples.pem("RSA PRIVATE KEY", info.parsePrivateKey().toASN1Primitive().getEncoded())
        : Samples.pem(
            "EC PRIVATE KEY",
            new ECPrivateKey(
                    256,
                    ECPrivateKey.getInstance(info.parsePrivateKey()).getKey(),
                    info.getPrivateKeyAlgorithm().getParameters())
                .getEncoded());
  }

  @Test
  void everyFormIsReadHoweverItWasSaved() throws Exception {
    for (KeyPair keys : List.of(RSA, EC)) {
      for (String pem : List.of(Samples.pkcs8(keys), traditional(keys))) {
        for (String saved :
            List.of(
                pem,
                "\uFEFF" + pem,
                pem.replace("\n", "\r\n"),
                pem.replace("\n", "  \n"),
                pem.strip(),
                "# Schl\u00fcssel\n\n" + pem,
                Samples.pem("EC PARAMETERS", X9ObjectIdentifiers.prime256v1.getEncoded()) + pem,
                Samples.ca(keys, NOW) + pem)) {
          assertThat(read(saved).matches(keys.getPublic())).isTrue();
        }
      }
    }
  }

  @Test
  void aKeyMatchesNoOtherPublicKey() throws IOException {
    SigningKey key = read(Samples.pkcs8(EC));
    assertThat(key.matches(Samples.keys("secp256r1").getPublic())).isFalse();
    assertThat(key.matches(RSA.getPublic())).isFalse();
  }

  @Test
  void aBadFileIsRefusedWithItsCauseAndNoneOfItsContent() throws IOException {
    String good = traditional(RSA);
    String encryption =
        """
        Proc-Type: 4,ENCRYPTED
        DEK-Info: AES-128-CBC,00112233445566778899AABBCCDDEEFF

        """;
    Map.of(
            "",
            "no PEM private key",
            Samples.pem("PUBLIC KEY", RSA.getPublic().getEncoded()),
            "no PEM private key",
            good.substring(0, 300),
            "damaged",
            good.replaceFirst("MII", "M!I"),
            "damaged",
            Samples.pem("RSA PRIVATE KEY", new byte[] {5, 0}),
            "damaged",
            Samples.pem("CERTIFICATE", new byte[] {5, 0}) + good,
            "damaged",
            good.replaceFirst("\n", "\n" + encryption),
            "encrypted",
            Samples.pkcs8(Samples.keys("X25519")),
            "use RSA or ECDSA",
            good.repeat(1000),
            "1 MiB")
        .forEach((text, cause) ->
            assertThatThrownBy(() -> read(text))
                .hasMessageContainingAll("--key=", cause)
                .hasMessageNotContaining(good.substring(110, 130))
                .hasNoCause());
  }
}
