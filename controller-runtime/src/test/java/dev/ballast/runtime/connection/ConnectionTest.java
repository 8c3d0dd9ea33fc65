package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.object.Json;
import dev.ballast.runtime.connection.StubServer.Answer;
import dev.ballast.runtime.connection.StubServer.Seen;
import dev.ballast.runtime.tls.TestAuthority;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionTest {
  private static final String TRUSTED = "certificate-authority: ca.crt";
  private static final String PAIR = "client-certificate: me.crt, client-key: me.key";
  private static final String PLUGIN =
      "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, args: ['a; b'], env:"
          + " [{name: WHO, value: me}], installHint: Ask IT}";

  @TempDir Path folder;
  private final AtomicLong nanos = new AtomicLong();
  private StubServer server;
  private Connection connection;

  @BeforeEach
  void start() throws Exception {
    server = new StubServer("127.0.0.1");
  }

  @AfterEach
  void stop() {
    if (connection != null) {
      connection.close();
    }
    server.close();
  }

  @Test
  void aRotatedTokenFileIsUsedAndABrokenOneIsNot() throws IOException {
    Files.writeString(folder.resolve("token"), "one\n");
    open(TRUSTED, "tokenFile: token");
    assertThat(call(connection).headers().getFirst("User-Agent")).startsWith("ballast/");

    Files.writeString(folder.resolve("token"), "");
    pass(Duration.ofSeconds(10));
    assertThat(call(connection).authorization()).isEqualTo("Bearer one");

    Files.writeString(folder.resolve("token"), "two\n");
    pass(Duration.ofSeconds(10));
    assertThat(call(connection).authorization()).isEqualTo("Bearer two");
  }

  @Test
  void aRefusalReadsTheKubeconfigAgainAtOnce() throws IOException {
    open(TRUSTED, "token: old");
    server.answers =
        seen -> seen.authorization().endsWith("new") ? Answer.OK : new Answer(401, Map.of());
    assertThatThrownBy(() -> call(connection))
        .hasMessage("the API server refused the credentials of user \"tester\"");

    server.kubeconfig(folder, TRUSTED, "token: new");
    pass(Duration.ofSeconds(1));

    assertThat(call(connection).authorization()).isEqualTo("Bearer new");
  }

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
  void compressionCanBeSwitchedOff() throws IOException {
    assertThat(call(open(TRUSTED, "")).headers().get("Accept-Encoding")).containsExactly("gzip");
    assertThat(
            call(open(TRUSTED + ", disable-compression: true", ""))
                .headers()
                .get("Accept-Encoding"))
        .containsExactly("identity");
  }

  @Test
  void aPluginMayPrintYaml() throws IOException {
    plugin(
        "printf 'kind: ExecCredential\\nstatus:\\n"
            + "  token: t\\n"
            + "  expirationTimestamp: 2999-01-01T00:00:00Z\\n'");

    assertThat(call(open(TRUSTED, PLUGIN)).authorization()).isEqualTo("Bearer t");
  }

  @Test
  void aPluginGetsItsClustersExtensionWithNumbersAndSwitchesIntact() throws IOException {
    plugin("echo \"$KUBERNETES_EXEC_INFO\" > \"$0.info\"; echo '{\"status\": {\"token\": \"t\"}}'");
    String extension =
        "extensions: [{name: client.authentication.k8s.io/exec, extension: {tries: 3, safe: yes,"
            + " id: '7'}}]";

    open(TRUSTED + ", " + extension, PLUGIN.replace("args:", "provideClusterInfo: true, args:"));

    Json cluster =
        Json.parse(Files.readString(folder.resolve("plugin.info"))).at("spec", "cluster");
    assertThat(cluster.at("server").text()).isEqualTo(server.url());
    assertThat(cluster.at("config"))
        .isEqualTo(Json.of(Map.of("tries", 3, "safe", true, "id", "7")));
  }

  @Test
  void aStreamThatTheServerRefusedUnreadIsSentAgain() throws IOException {
    var refusals =
        new ArrayDeque<IOException>(
            List.of(
                new StreamResetException(ErrorCode.REFUSED_STREAM),
                new ConnectionShutdownException(),
                new StreamResetException(ErrorCode.INTERNAL_ERROR)));
    OkHttpClient goingAway =
        open(TRUSTED, "token: t")
            .http()
            .newBuilder()
            .addInterceptor(_ -> {
              throw refusals.remove();
            })
            .build();
    var create = new Request.Builder().url(connection.server()).post(RequestBody.EMPTY).build();

    assertThatThrownBy(() -> goingAway.newCall(create).execute())
        .hasMessageContaining("INTERNAL_ERROR");
  }

  @Test
  void aPluginRunsAgainWithAFifthOfItsTokensLifeLeft() throws IOException {
    plugin(
        """
        echo >> "$0.runs"
        printf '{"status": {"token": "%%s-%%s-%%s", "expirationTimestamp": "%s"}}' "$WHO" "$1" $(wc -l < "$0.runs")
        """
            .formatted(Instant.now().plus(Duration.ofMinutes(100))));
    open(TRUSTED, PLUGIN);

    pass(Duration.ofMinutes(75));
    assertThat(call(connection).authorization()).isEqualTo("Bearer me-a; b-1");
    pass(Duration.ofMinutes(6));
    assertThat(call(connection).authorization()).isEqualTo("Bearer me-a; b-2");
  }

  @Test
  void aPluginThatFailsIsNamedWithoutItsOutput() throws IOException {
    assertThatThrownBy(() -> open(TRUSTED, PLUGIN))
        .hasMessageContainingAll("plugin cannot be started", "Ask IT");
    plugin("exit 3");
    assertThatThrownBy(() -> open(TRUSTED, PLUGIN)).hasMessageEndingWith("failed with exit code 3");
    plugin("echo s3cret words");
    assertThatThrownBy(() -> open(TRUSTED, PLUGIN))
        .hasMessageEndingWith("did not print a valid ExecCredential");
  }

  @Test
  void aServiceAccountIsCreatedOnFirstUseAndCarriesNothingOfTheUser() throws IOException {
    HeldCertificate user = server.authority.certificate("manager").build();
    savePair(user.certificatePem(), user.privateKeyPkcs8Pem());
    server.answers = seen -> server.seen.size() == 1 ? new Answer(404, Map.of()) : token("t");
    Connection account =
        open(TRUSTED, PAIR + ", as: zoë, as-groups: [a, b]")
            .asServiceAccount("kube-system", "robot");
    assertThat(server.seen).isEmpty();

    Seen request = call(account);

    String accounts = "/api/v1/namespaces/kube-system/serviceaccounts";
    assertThat(server.seen)
        .extracting(Seen::path)
        .containsExactly(accounts + "/robot/token", accounts, accounts + "/robot/token", "/api");
    assertThat(server.seen.getFirst().headers().get("Impersonate-Group")).containsExactly("a", "b");
    assertThat(request.authorization()).isEqualTo("Bearer t");
    assertThat(request.certificate()).isEmpty();
    assertThat(request.headers()).doesNotContainKey("Impersonate-User");
  }

  @Test
  void aServiceAccountsTokenIsRenewedWhenRefusedAndOutlastsAFailedRenewal() throws IOException {
    var issued = new AtomicInteger();
    server.answers =
        seen ->
            switch (seen.authorization()) {
              case "Bearer user" ->
                  issued.get() < 2
                      ? token("t" + issued.incrementAndGet())
                      : new Answer(403, Map.of("message", "no such right"));
              case "Bearer t1" -> new Answer(401, Map.of());
              default -> Answer.OK;
            };
    Connection account = open(TRUSTED, "token: user").asServiceAccount("kube-system", "robot");
    assertThat(call(account).authorization()).isEqualTo("Bearer t2");

    pass(Duration.ofMinutes(50));
    assertThat(call(account).authorization()).isEqualTo("Bearer t2");

    pass(Duration.ofMinutes(10));
    assertThatThrownBy(() -> call(account))
        .isInstanceOf(CredentialException.class)
        .hasMessage("no token for service account kube-system/robot: no such right");
  }

  @Test
  void aWriteWhoseReplyIsLostIsNotSentAgain() throws IOException {
    call(open(TRUSTED, "token: t"));
    server.answers = _ -> new Answer(0, Map.of());

    assertThatThrownBy(() -> call(connection)).isInstanceOf(IOException.class);
    assertThat(server.seen).hasSize(2);
  }

  @Test
  void theKubeconfigsProxyIsAskedForATunnel() throws Exception {
    try (var proxy = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      var firstLine =
          new FutureTask<>(() -> {
            try (Socket client = proxy.accept()) {
              return new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                  .readLine();
            }
          });
      Thread.startVirtualThread(firstLine);
      open(TRUSTED + ", proxy-url: 'http://127.0.0.1:" + proxy.getLocalPort() + "'", "");

      assertThatThrownBy(() -> call(connection)).isInstanceOf(IOException.class);
      assertThat(server.seen).isEmpty();
      assertThat(firstLine.get()).startsWith("CONNECT 127.0.0.1:" + connection.server().port());
    }
  }

  private Connection open(String cluster, String user) throws IOException {
    var options = Connection.Options.of(server.kubeconfig(folder, cluster, user));
    connection = Connection.open(options, new ProfileSource(Map.of(), folder), nanos::get);
    return connection;
  }

  private Seen call(Connection as) throws IOException {
    var api = new JsonApi(as, Duration.ofSeconds(60));
    api.create(api.url("api"), Json.EMPTY);
    return server.seen.getLast();
  }

  private void pass(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  private void savePair(String certificate, String key) throws IOException {
    Files.writeString(folder.resolve("me.crt"), certificate);
    Files.writeString(folder.resolve("me.key"), key);
    pass(Duration.ofSeconds(10));
  }

  private void plugin(String script) throws IOException {
    Path file = Files.writeString(folder.resolve("plugin"), "#!/bin/sh\n" + script);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private static Answer token(String token) {
    return new Answer(201, Map.of("status", Map.of("token", token)));
  }

  // A P-256 key in PKCS#8 is its SEC1 form behind 28 bytes of header.
  private static String sec1(HeldCertificate held) {
    byte[] pkcs8 = held.keyPair().getPrivate().getEncoded();
    String body =
        Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(pkcs8, 28, pkcs8.length));
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted("EC PRIVATE KEY", body);
  }
}
