package dev.ballast.runtime.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one request: its size first, then its caller, then its path. */
record Routes(Gate gate, Pages pages, ProbeMetrics probes) implements HttpHandler {
  private static final Logger log = LoggerFactory.getLogger(Routes.class);
  private static final int HEAD_LIMIT = 32 << 10;
  private static final Pattern HEALTH = Pattern.compile("/(healthz|livez|readyz)(?:/(.+))?");
  private static final Reply NOT_FOUND =
      Reply.text(
          404, "Ballast serves /healthz, /livez, /readyz, /metrics, /metrics/slis and /configz\n");

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Optional<Reply> malformed = malformed(exchange);
      if (malformed.isPresent()) {
        exchange.getResponseHeaders().set("Connection", "close");
      }
      String path = Objects.toString(exchange.getRequestURI().getPath(), "");
      malformed
          .or(() -> gate.refusal(path, exchange.getRequestHeaders(), clientChain(exchange)))
          .orElseGet(() -> serve(path, Objects.toString(exchange.getRequestURI().getQuery(), "")))
          .send(exchange);
    }
  }

  private static Optional<Reply> malformed(HttpExchange exchange) {
    Headers headers = exchange.getRequestHeaders();
    int headSize =
        exchange.getRequestURI().toString().length()
            + headers.entrySet().stream().mapToInt(header -> header.toString().length()).sum();
    if (headSize > HEAD_LIMIT) {
      return Optional.of(Reply.text(431, "the URL and headers are over 32 KiB\n"));
    }
    if (headers.containsKey("Transfer-Encoding")
        || !Objects.toString(headers.getFirst("Content-Length"), "0").equals("0")) {
      return Optional.of(Reply.text(413, "these endpoints take no request body\n"));
    }
    if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      return Optional.of(Reply.text(405, "these endpoints are read-only\n"));
    }
    return Optional.empty();
  }

  private static List<X509Certificate> clientChain(HttpExchange exchange) {
    try {
      return Arrays.stream(((HttpsExchange) exchange).getSSLSession().getPeerCertificates())
          .map(X509Certificate.class::cast)
          .toList();
    } catch (SSLPeerUnverifiedException none) {
      return List.of();
    }
  }

  private Reply serve(String path, String query) {
    Matcher route = HEALTH.matcher(path);
    if (!route.matches()) {
      return switch (path) {
        case "/metrics" -> scrape(pages.metrics());
        case "/metrics/slis" -> scrape(probes.registry());
        case "/configz" ->
            new Reply(200, "application/json", pages.configuration().get().toString());
        default -> NOT_FOUND;
      };
    }
    String endpoint = route.group(1);
    String only = route.group(2);
    List<Check> checks =
        (endpoint.equals("readyz") ? pages.health().readiness() : pages.health().liveness())
            .stream().filter(check -> only == null || check.name().equals(only)).toList();
    checks.forEach(check -> probes.record(endpoint, check));
    return checks.isEmpty()
        ? NOT_FOUND
        : HealthPage.of(endpoint, checks, List.of(query.split("&", -1)));
  }

  private static Reply scrape(PrometheusRegistry metrics) {
    var text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, metrics.scrape());
      return new Reply(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
    } catch (IOException | RuntimeException e) {
      log.error("Cannot collect the metrics", e);
      return Reply.text(500, "the metrics cannot be collected; Ballast's log says why\n");
    }
  }
}
