package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.runtime.tls.TestAuthority;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import javax.net.ssl.SSLException;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

class TlsConnectionTest extends ConnectionFixture {
  @Test
  void clientCertificatesRotateThroughEveryKeyFormatButNeverToHalfAPair() throws IOException {
    HeldCertificate rsa = server.authority.certificate("pkcs1").rsa2048().build();
    savePair(rsa.certificatePem() + "\n", rsa.privateKeyPkcs1Pem().replace("\n", "\r\n"));
    open(TRUSTED, PAIR);
    assertThat(call(connection).certificate()).isEqualTo("CN=pkcs1");

    HeldCertificate ec = server.authority.certificate("sec1").build();
    HeldCertificate plain = server.authority.certificate("pkcs8").build();
    savePair(ec.certificatePem(), plain.privateKeyPkcs8Pem());
    assertThat(call(connection).certificate()).isEqualTo("CN=pkcs1");

    savePair(ec.certificatePem(), sec1(ec));
    assertThat(call(connection).certificate()).isEqualTo("CN=sec1");

    savePair(plain.certificatePem(), plain.privateKeyPkcs8Pem());
    assertThat(call(connection).certificate()).isEqualTo("CN=pkcs8");
  }

  @Test
  void anUnknownAuthorityIsRefusedUntilTheFileHasIt() throws IOException {
    Files.writeString(folder.resolve("other.crt"), new TestAuthority().pem());
    open("certificate-authority: other.crt", "token: t");
    assertThatThrownBy(() -> call(connection)).isInstanceOf(SSLException.class);
    assertThat(server.seen).isEmpty();

    Files.writeString(folder.resolve("other.crt"), server.authority.pem());
    pass(Duration.ofSeconds(10));

    assertThat(call(connection).authorization()).isEqualTo("Bearer t");
    assertThat(connection.certificateAuthority()).asString(UTF_8).isEqualTo(server.authority.pem());
  }

  @Test
  void aServerUnderAnotherNameNeedsThatNameOrNoVerification() throws Exception {
    server.close();
    server = new StubServer("api.test");

    assertThatThrownBy(() -> call(open(TRUSTED, ""))).isInstanceOf(SSLException.class);
    assertThat(call(open(TRUSTED + ", tls-server-name: api.test", "")).path()).isEqualTo("/api");
    assertThat(call(open("insecure-skip-tls-verify: true", "")).path()).isEqualTo("/api");
  }

  @Test
  void aServerNameOfOneLabelIsSentInTheHandshake() throws Exception {
    server.close();
    server = new StubServer("kubernetes");

    assertThat(call(open(TRUSTED + ", tls-server-name: kubernetes", "")).serverNames())
        .containsExactly("kubernetes");
  }

  @Test
  void aKeyIsFoundAmongTheOtherBlocksOfItsFile() throws IOException {
    HeldCertificate held = server.authority.certificate("bundled").build();
    String curve = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";
    savePair(held.certificatePem(), "\uFEFF" + sec1(held));
    assertThat(call(open(TRUSTED, PAIR)).certificate()).isEqualTo("CN=bundled");

    savePair(held.certificatePem(), held.certificatePem() + curve + sec1(held));
    assertThat(call(open(TRUSTED, PAIR)).certificate()).isEqualTo("CN=bundled");

    savePair(held.certificatePem(), sec1(held).replaceFirst("\n.{8}", "\n"));
    assertThatThrownBy(() -> open(TRUSTED, PAIR))
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining("the client certificate or its key");
  }

  @Test
  void chaChaIsPreferredAndAServerThatAllowsOnlyAesIsStillReached() throws IOException {
    assertThat(cipherOf(open(TRUSTED, ""))).contains("CHACHA20");

    server.allowsCipher = suite -> suite.contains("AES");
    assertThat(cipherOf(open(TRUSTED, ""))).contains("AES", "GCM");
  }

  private static String cipherOf(Connection connection) throws IOException {
    var request = new Request.Builder().url(connection.server()).build();
    try (Response response = connection.http().newCall(request).execute()) {
      return response.handshake().cipherSuite().javaName();
    }
  }

  // A P-256 key in PKCS#8 is its SEC1 form behind 28 bytes of header.
  private static String sec1(HeldCertificate held) {
    byte[] pkcs8 = held.keyPair().getPrivate().getEncoded();
    String body =
        Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(pkcs8, 28, pkcs8.length));
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted("EC PRIVATE KEY", body);
  }
}
