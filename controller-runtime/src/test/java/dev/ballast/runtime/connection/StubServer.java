package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.ballast.api.object.Json;
import dev.ballast.runtime.tls.TestAuthority;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLPeerUnverifiedException;

/** An HTTPS server on loopback that records requests and answers as a test tells it to. */
public final class StubServer implements AutoCloseable {
  public record Seen(
      String path, Headers headers, String certificate, List<String> serverNames, String text) {
    public Json body() {
      return Json.parse(text);
    }

    public String authorization() {
      return headers.getFirst("Authorization");
    }
  }

  /** Code 0 hangs up without an answer. */
  public record Answer(int code, Object body) {
    public static final Answer OK = new Answer(200, Map.of());
  }

  public final TestAuthority authority = new TestAuthority();
  public final List<Seen> seen = new CopyOnWriteArrayList<>();
  public volatile Function<Seen, Answer> answers = _ -> Answer.OK;
  public volatile Predicate<String> allowsCipher = _ -> true;
  private final HttpsServer server;

  public StubServer(String certifiedName) throws IOException, GeneralSecurityException {
    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(TestAuthority.presenting(authority.server(certifiedName))) {
          @Override
          public void configure(HttpsParameters connection) {
            var parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setWantClientAuth(true);
            parameters.setUseCipherSuitesOrder(false);
            parameters.setCipherSuites(
                Stream.of(parameters.getCipherSuites())
                    .filter(allowsCipher)
                    .toArray(String[]::new));
            connection.setSSLParameters(parameters);
          }
        });
    server.createContext("/", exchange -> answer((HttpsExchange) exchange));
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  private void answer(HttpsExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    List<String> names =
        ((ExtendedSSLSession) exchange.getSSLSession())
            .getRequestedServerNames().stream()
                .map(it -> new String(it.getEncoded(), UTF_8))
                .toList();
    var request =
        new Seen(
            exchange.getRequestURI().getPath(),
            exchange.getRequestHeaders(),
            peer(exchange),
            names,
            body);
    seen.add(request);
    Answer answer = answers.apply(request);
    if (answer.code() == 0) {
      throw new IOException("hanging up");
    }
    try (exchange) {
      byte[] reply = Json.of(answer.body()).toString().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.code(), reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  private static String peer(HttpsExchange exchange) {
    try {
      return exchange.getSSLSession().getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException none) {
      return "";
    }
  }

  public String url() {
    return "https://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Writes a kubeconfig for this server; the arguments are the insides of YAML flow mappings. */
  public Path kubeconfig(Path folder, String cluster, String user) throws IOException {
    Files.writeString(folder.resolve("ca.crt"), authority.pem());
    return Files.writeString(
        folder.resolve("config"),
        """
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: tester}}]
        clusters: [{name: test, cluster: {server: "%s", %s}}]
        users: [{name: tester, user: {%s}}]
        """
            .formatted(url(), cluster, user));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
