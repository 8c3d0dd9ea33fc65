package dev.ballast.runtime.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.StubServer;
import dev.ballast.runtime.connection.StubServer.Answer;
import dev.ballast.runtime.connection.StubServer.Seen;
import dev.ballast.runtime.serving.ServingOptions.Authentication;
import dev.ballast.runtime.serving.ServingOptions.Authorization;
import dev.ballast.runtime.serving.ServingOptions.Tls;
import dev.ballast.runtime.tls.TestAuthority;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EndpointsTest implements Health {
  @TempDir Path folder;
  private final TestAuthority users = new TestAuthority();
  private final TestAuthority proxies = new TestAuthority();
  private final PrometheusRegistry metrics = new PrometheusRegistry();
  private final Pages pages = new Pages(this, metrics, () -> Json.EMPTY);
  private Duration deadline = Duration.ofSeconds(60);
  private StubServer cluster;
  private Connection connection;
  private Endpoints endpoints;

  @Override
  public List<Check> liveness() {
    return List.of(Check.passing("ping"));
  }

  @Override
  public List<Check> readiness() {
    return List.of(Check.passing("ping"), Check.of("job-controller", false, "syncing"));
  }

  @BeforeEach
  void start() throws Exception {
    cluster = new StubServer("127.0.0.1");
    cluster.answers = this::review;
    connection =
        Connection.open(
            Connection.Options.of(cluster.kubeconfig(folder, "certificate-authority: ca.crt", "")));
    Counter.builder().name("things_total").register(metrics).inc();
  }

  @AfterEach
  void stop() {
    if (endpoints != null) {
      endpoints.close();
    }
    connection.close();
    cluster.close();
  }

  private Answer review(Seen request) {
    Json spec = request.body().at("spec");
    String token = spec.at("token").text();
    var status =
        Map.of(
            "authenticated", !token.equals("expired"),
            "user", Map.of("username", token),
            "allowed", spec.at("user").text().equals("prometheus"));
    var published =
        Map.of(
            "client-ca-file",
            users.pem(),
            "requestheader-client-ca-file",
            proxies.pem(),
            "requestheader-allowed-names",
            "[\"front\"]",
            "requestheader-username-headers",
            "[\"X-Remote-User\"]");
    return new Answer(200, Map.of("status", status, "data", published));
  }

  @Test
  void healthIsOpenToAllAndNeedsNoApiServer() throws Exception {
    serve(Tls.DEFAULT, Authentication.DEFAULT);

    assertThat(get(null, "/healthz", "Authorization: Bearer expired"))
        .contains(" 200 ")
        .endsWith("\r\n\r\nok");
    assertThat(get(null, "/livez?verbose")).endsWith("[+]ping ok\nlivez check passed\n");
    assertThat(get(null, "/readyz")).contains(" 500 ", "[-]job-controller failed: syncing\n");
    assertThat(get(null, "/readyz?exclude=job-controller")).contains(" 200 ");
    assertThat(cluster.seen).isEmpty();
  }

  @Test
  void metricsNeedATokenThatTheClusterAcceptsAndAuthorises() throws Exception {
    serve(Tls.DEFAULT, Authentication.DEFAULT);

    assertThat(get(null, "/metrics", "Authorization: Bearer prometheus"))
        .contains("things_total 1");
    assertThat(get(null, "/metrics", "Authorization: Bearer nobody")).contains(" 403 ");
    assertThat(get(null, "/metrics", "Authorization: Bearer expired")).contains(" 401 ");
    assertThat(get(null, "/metrics")).contains(" 403 ", "system:anonymous");
    assertThat(get(null, "/healthz/../metrics")).contains(" 403 ");
    assertThat(get(null, "/metrics", "X-Remote-User: prometheus")).contains(" 403 ");
  }

  @Test
  void reviewsAreRememberedAndWithoutThemNobodyNewGetsIn() throws Exception {
    serve(Tls.DEFAULT, authentication(Optional.empty(), true));
    get(null, "/metrics", "Authorization: Bearer prometheus");
    cluster.answers = _ -> new Answer(500, Map.of());

    assertThat(get(null, "/metrics", "Authorization: Bearer prometheus")).contains(" 200 ");
    assertThat(get(null, "/metrics", "Authorization: Bearer other")).contains(" 503 ");
  }

  @Test
  void clientCertificatesAreCheckedAgainstTheAuthoritiesThatTheClusterPublishes() throws Exception {
    serve(Tls.DEFAULT, Authentication.DEFAULT);
    String asPrometheus = "X-Remote-User: prometheus";

    assertThat(get(users.certificate("prometheus").build(), "/metrics")).contains(" 200 ");
    assertThat(get(users.certificate("front").build(), "/metrics", asPrometheus)).contains(" 403 ");
    assertThat(get(users.certificate("prometheus").validityInterval(1, 2).build(), "/metrics"))
        .contains(" 401 ");
    assertThat(get(new TestAuthority().certificate("prometheus").build(), "/metrics"))
        .contains(" 401 ");
    assertThat(get(proxies.certificate("front").build(), "/metrics", asPrometheus))
        .contains(" 200 ");
    assertThat(get(proxies.certificate("back").build(), "/metrics", asPrometheus))
        .contains(" 401 ");
  }

  @Test
  void aClientAuthorityFileReplacesThePublishedOne() throws Exception {
    var own = new TestAuthority();
    serve(
        Tls.DEFAULT,
        authentication(
            Optional.of(Files.writeString(folder.resolve("own.crt"), own.pem())), false));

    assertThat(get(own.certificate("prometheus").build(), "/metrics")).contains(" 200 ");
    assertThat(get(users.certificate("prometheus").build(), "/metrics")).contains(" 401 ");
  }

  @Test
  void oversizedRequestsAreRefusedUnread() throws Exception {
    serve(Tls.DEFAULT, Authentication.DEFAULT);

    assertThat(get(null, "/healthz", "X-Padding: " + "x".repeat(33 << 10))).contains(" 431 ");
    try (SSLSocket socket = connect(null)) {
      socket
          .getOutputStream()
          .write("POST /healthz HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n".getBytes(UTF_8));
      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void aRequestThatNeverEndsIsCutOff() throws Exception {
    deadline = Duration.ofMillis(500);
    serve(Tls.DEFAULT, Authentication.DEFAULT);

    assertThatThrownBy(
            () -> {
              try (SSLSocket socket = connect(null)) {
                socket.getOutputStream().write("GET /healthz HTTP/1.1\r\n".getBytes(UTF_8));
                if (socket.getInputStream().read() < 0) {
                  throw new SocketException("closed");
                }
              }
            })
        .isInstanceOfAny(SocketException.class, SSLException.class);
  }

  @Test
  void givenCertificatesAreChosenByNameAndRotate() throws Exception {
    Path standard = save("standard", "one.test");
    Path wild = save("wild", "*.wild.test");
    serve(
        new Tls(
            Optional.of(standard),
            Optional.of(standard),
            Optional.empty(),
            List.of(wild + "," + wild),
            "",
            List.of()),
        Authentication.DEFAULT);
    assertThat(presented("a.wild.test")).isEqualTo("CN=*.wild.test");
    assertThat(presented("other.test")).isEqualTo("CN=one.test");

    save("standard", "two.test");

    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> presented("other.test").equals("CN=two.test"));
  }

  @Test
  void aSelfSignedCertificateInTheCertDirOutlivesARestart() throws Exception {
    var tls =
        new Tls(
            Optional.empty(),
            Optional.empty(),
            Optional.of(folder.resolve("certs")),
            List.of(),
            "",
            List.of());
    serve(tls, Authentication.DEFAULT);
    String saved = Files.readString(folder.resolve("certs/kube-controller-manager.crt"));
    endpoints.close();
    serve(tls, Authentication.DEFAULT);

    assertThat(folder.resolve("certs/kube-controller-manager.crt")).hasContent(saved);
    assertThat(presented("localhost")).startsWith("CN=ballast@");
  }

  @Test
  void theMinimumVersionAndTheCipherSuitesHold() throws Exception {
    serve(policy("", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305"), Authentication.DEFAULT);
    assertThat(suiteUnderTls12()).isEqualTo("TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256");
    endpoints.close();

    serve(policy("VersionTLS13"), Authentication.DEFAULT);
    assertThatThrownBy(this::suiteUnderTls12).isInstanceOf(IOException.class);
  }

  @Test
  void badSettingsAndATakenPortAreNamed() {
    assertThatThrownBy(() -> serve(policy("1.2"), Authentication.DEFAULT))
        .hasMessageContaining("--tls-min-version");
    assertThatThrownBy(() -> serve(policy("", "AES"), Authentication.DEFAULT))
        .hasMessageContaining("unknown suite \"AES\"");
    assertThatThrownBy(
            () -> serve(Tls.DEFAULT, authentication(Optional.of(folder.resolve("gone")), false)))
        .hasMessageMatching("--client-ca-file .*gone does not exist");

    serve(Tls.DEFAULT, Authentication.DEFAULT);
    var samePort =
        new ServingOptions(
            "127.0.0.1",
            endpoints.port(),
            Tls.DEFAULT,
            Authentication.DEFAULT,
            Authorization.DEFAULT);
    assertThatThrownBy(() -> new Endpoints(samePort, connection, pages))
        .hasMessageContaining("choose another --secure-port");
  }

  private void serve(Tls tls, Authentication authentication) {
    var hour = Duration.ofHours(1);
    var authorization =
        new Authorization(Optional.empty(), Authorization.DEFAULT.alwaysAllowPaths(), hour, hour);
    endpoints =
        new Endpoints(
            new ServingOptions("127.0.0.1", 0, tls, authentication, authorization),
            connection,
            pages,
            deadline);
  }

  private static Authentication authentication(Optional<Path> clientAuthority, boolean skipLookup) {
    return new Authentication(
        Optional.empty(),
        clientAuthority,
        ServingOptions.RequestHeader.DEFAULT,
        skipLookup,
        false,
        Duration.ofHours(1));
  }

  private static Tls policy(String minVersion, String... suites) {
    return new Tls(
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        minVersion,
        List.of(suites));
  }

  private Path save(String file, String host) throws IOException {
    HeldCertificate held = users.server(host);
    return Files.writeString(
        folder.resolve(file), held.certificatePem() + held.privateKeyPkcs8Pem());
  }

  private SSLSocket connect(HeldCertificate as) throws Exception {
    var socket =
        (SSLSocket)
            TestAuthority.presenting(as)
                .getSocketFactory()
                .createSocket("127.0.0.1", endpoints.port());
    socket.setSoTimeout(60_000);
    return socket;
  }

  private String get(HeldCertificate as, String path, String... headers) throws Exception {
    try (SSLSocket socket = connect(as)) {
      String head = "GET " + path + " HTTP/1.1\r\nConnection: close\r\n" + String.join("", headers);
      socket.getOutputStream().write((head.strip() + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private String presented(String serverName) throws Exception {
    try (SSLSocket socket = connect(null)) {
      var parameters = socket.getSSLParameters();
      parameters.setServerNames(List.of(new SNIHostName(serverName)));
      socket.setSSLParameters(parameters);
      return socket.getSession().getPeerPrincipal().getName();
    }
  }

  private String suiteUnderTls12() throws Exception {
    try (SSLSocket socket = connect(null)) {
      socket.setEnabledProtocols(new String[] {"TLSv1.2"});
      socket.startHandshake();
      return socket.getSession().getCipherSuite();
    }
  }
}
