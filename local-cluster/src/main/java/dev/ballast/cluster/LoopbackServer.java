package dev.ballast.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** An HTTPS server on a free loopback port. A handler may block, and hangs up by throwing. */
public final class LoopbackServer implements AutoCloseable {
  private static final int BACKLOG = 512;

  static {
    // Or each reply's body waits 40 ms for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpsServer server;
  private final ExecutorService handlers = Executors.newVirtualThreadPerTaskExecutor();

  LoopbackServer(SSLContext tls, HttpHandler handler) {
    try {
      var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
      server = HttpsServer.create(address, BACKLOG, "/", handler);
    } catch (IOException e) {
      throw new ClusterException("cannot listen on loopback", e);
    }
    server.setHttpsConfigurator(new ClientsCipherOrder(tls));
    server.setExecutor(handlers);
    server.start();
  }

  /** The port that it listens on. */
  public int port() {
    return server.getAddress().getPort();
  }

  /** Its URL, with no path. */
  public String url() {
    return urlOf(port());
  }

  static String urlOf(int port) {
    return "https://127.0.0.1:" + port;
  }

  /** Answers with JSON, given as {@link JsonApi} takes a body. */
  public static void reply(HttpExchange exchange, int code, Object body) throws IOException {
    byte[] json = JsonApi.toJson(body).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(code, json.length);
    try (var out = exchange.getResponseBody()) {
      out.write(json);
    }
  }

  /** Answers with a failure in the API server's format. */
  public static void refuse(HttpExchange exchange, int code, String message) throws IOException {
    reply(
        exchange,
        code,
        Map.of(
            "apiVersion", "v1",
            "kind", "Status",
            "status", "Failure",
            "code", code,
            "message", message));
  }

  @Override
  public void close() {
    server.stop(0);
    handlers.shutdownNow();
  }
}
