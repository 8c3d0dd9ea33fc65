package dev.ballast.runtime.serving;

import com.sun.net.httpserver.HttpsServer;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.ConnectionException;
import dev.ballast.runtime.connection.JsonApi;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves health, metrics and the configuration over HTTPS. A slow client holds only its own virtual
 * thread, and only until the deadline.
 */
public final class Endpoints implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Endpoints.class);
  private static final Duration DEADLINE = Duration.ofSeconds(10);
  private static final Duration REVIEW_DEADLINE = Duration.ofSeconds(4);

  static {
    // The JDK's server has no other settings than these process-wide ones.
    Map.of(
            "jdk.httpserver.maxConnections", "1024",
            "sun.net.httpserver.maxReqTime", Long.toString(DEADLINE.toSeconds()),
            "sun.net.httpserver.clockTick", "2000",
            "sun.net.httpserver.nodelay", "true")
        .forEach(System.getProperties()::putIfAbsent);
  }

  private final Map<Path, Connection> delegates = new HashMap<>();
  private final HttpsServer server;

  /**
   * Starts serving. Reviews go through {@code connection} unless the options name a kubeconfig.
   *
   * @throws ConnectionException if a file is unusable or the port is taken
   */
  public Endpoints(ServingOptions options, Connection connection, Pages pages) {
    this(options, connection, pages, DEADLINE);
  }

  Endpoints(ServingOptions options, Connection connection, Pages pages, Duration deadline) {
    InetAddress address = address(options.bindAddress());
    var tls = new TlsPolicy(options.tls(), new ServerCertificates(options.tls(), address));
    JsonApi authentication = delegate(options.authentication().kubeconfig(), connection);
    JsonApi authorization = delegate(options.authorization().kubeconfig(), connection);
    var gate =
        new Gate(
            options.authorization().alwaysAllowPaths(),
            new ClientAuthorities(options.authentication(), authentication),
            new Reviews(options, authentication, authorization));
    server = bind(new InetSocketAddress(address, options.port()));
    server.setHttpsConfigurator(tls);
    server.setExecutor(exchange -> Thread.startVirtualThread(() -> runWithin(deadline, exchange)));
    server.createContext("/", new Routes(gate, pages, new ProbeMetrics()));
    server.start();
    log.info("Serving health and metrics on {} port {}", address.getHostAddress(), port());
  }

  /** The port that it listens on. */
  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    delegates.values().forEach(Connection::close);
  }

  private JsonApi delegate(Optional<Path> kubeconfig, Connection own) {
    Connection connection =
        kubeconfig
            .map(file ->
                delegates.computeIfAbsent(file, _ -> Connection.open(Connection.Options.of(file))))
            .orElse(own);
    return new JsonApi(connection, REVIEW_DEADLINE);
  }

  // Covers the handshake, the request and the reply: an interrupt closes the exchange's channel.
  private static void runWithin(Duration deadline, Runnable exchange) {
    Thread worker = Thread.startVirtualThread(exchange);
    try {
      var _ = worker.join(deadline);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      worker.interrupt();
    }
  }

  private static InetAddress address(String literal) {
    try {
      return InetAddress.ofLiteral(literal.isEmpty() ? "0.0.0.0" : literal);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--bind-address \"" + literal + "\" is not an IP address", e);
    }
  }

  private static HttpsServer bind(InetSocketAddress address) {
    try {
      return HttpsServer.create(address, 256);
    } catch (IOException e) {
      throw new ConnectionException(
          "cannot listen on %s port %d: %s; choose another --secure-port or --bind-address"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()));
    }
  }
}
