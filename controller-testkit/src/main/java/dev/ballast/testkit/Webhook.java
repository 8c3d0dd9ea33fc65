package dev.ballast.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.ballast.api.object.Json;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.LoopbackServer;
import dev.ballast.cluster.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A real admission webhook for one namespace. It admits everything until told otherwise. */
public final class Webhook {
  private sealed interface Conduct {
    record Mutate(Function<Json, List<?>> patch) implements Conduct {}

    record Deny(int code, String message) implements Conduct {}

    record Fail() implements Conduct {}

    record Hang() implements Conduct {}
  }

  private static final String CONFIGURATIONS =
      "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";

  /** A rehearsed create of this resource shows when the API server has begun to call. */
  private static final String PROBED = "limitranges";

  private final JsonApi api;
  private final String name;
  private final LoopbackServer server;
  private final AtomicInteger calls = new AtomicInteger();
  private volatile Conduct conduct = new Conduct.Mutate(_ -> List.of());
  private volatile boolean probed;

  Webhook(
      LocalCluster cluster, String namespace, String operation, String resource, Duration timeout) {
    api = cluster.api();
    server = cluster.serve(this::review);
    name = "hook-" + server.port() + "." + namespace + ".example.com";
    var webhook =
        Map.of(
            "name", name,
            "admissionReviewVersions", List.of("v1"),
            "sideEffects", "None",
            "timeoutSeconds", timeout.toSeconds(),
            "namespaceSelector",
                Map.of("matchLabels", Map.of("kubernetes.io/metadata.name", namespace)),
            "rules", List.of(rule(operation, resource), rule("CREATE", PROBED)),
            "clientConfig", Map.of("url", server.url(), "caBundle", cluster.caBundle()));
    api.create(
        CONFIGURATIONS, Map.of("metadata", Map.of("name", name), "webhooks", List.of(webhook)));
    Waiting.until(
        "the API server calls " + name,
        TestCluster.PATIENCE,
        () -> {
          api.create(
              "/api/v1/namespaces/" + namespace + "/" + PROBED + "?dryRun=All",
              Map.of("metadata", Map.of("name", name)));
          return probed;
        });
  }

  private static Map<String, List<String>> rule(String operation, String resource) {
    return Map.of(
        "apiGroups", List.of("*"),
        "apiVersions", List.of("*"),
        "operations", List.of(operation),
        "resources", List.of(resource));
  }

  /** The name by which the API server's errors call it. */
  public String name() {
    return name;
  }

  /** How many requests it has been asked about. */
  public int calls() {
    return calls.get();
  }

  /** Admits requests as they are, including those that hang now. */
  public Webhook admit() {
    return mutate(_ -> List.of());
  }

  /** Changes each object by the JSON patch (RFC 6902) that {@code patch} returns, as maps. */
  public Webhook mutate(Function<Json, List<?>> patch) {
    return become(new Conduct.Mutate(patch));
  }

  /** Refuses each request, with a 403. */
  public Webhook deny(String message) {
    return deny(403, message);
  }

  /** Refuses each request with a code of its own choice, as a webhook may. */
  public Webhook deny(int code, String message) {
    return become(new Conduct.Deny(code, message));
  }

  /** Is broken, so that the API server answers 500 at once. */
  public Webhook fail() {
    return become(new Conduct.Fail());
  }

  /** Does not answer, so that the API server answers 500 after the timeout. */
  public Webhook hang() {
    return become(new Conduct.Hang());
  }

  private Webhook become(Conduct next) {
    conduct = next;
    return this;
  }

  private void review(HttpExchange exchange) throws IOException {
    Json request =
        Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)).at("request");
    var response =
        new HashMap<String, Object>(Map.of("uid", request.at("uid").text(), "allowed", true));
    if (request.at("name").text().equals(name)) {
      probed = true;
    } else {
      calls.incrementAndGet();
      while (conduct instanceof Conduct.Hang) {
        Waiting.pause(Duration.ofMillis(50));
      }
      switch (conduct) {
        case Conduct.Mutate(var patch) -> {
          byte[] steps = Json.of(patch.apply(request.at("object"))).toString().getBytes(UTF_8);
          response.put("patchType", "JSONPatch");
          response.put("patch", Base64.getEncoder().encodeToString(steps));
        }
        case Conduct.Deny(int code, String message) -> {
          response.put("allowed", false);
          response.put("status", Map.of("code", code, "message", message));
        }
        case Conduct.Fail(), Conduct.Hang() -> {
          LoopbackServer.refuse(exchange, 500, "the webhook is broken");
          return;
        }
      }
    }
    LoopbackServer.reply(
        exchange,
        200,
        Map.of(
            "apiVersion", "admission.k8s.io/v1", "kind", "AdmissionReview", "response", response));
  }

  /** Deletes its configuration. It admits whatever the API server still sends. */
  public void remove() {
    admit();
    api.delete(CONFIGURATIONS + "/" + name);
  }

  void close() {
    try (server) {
      remove();
    }
  }
}
