package dev.ballast.runtime.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.connection.Clearance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** One request in the making. Whatever goes into its URL is escaped. */
public final class Request {
  /** Outlasts a webhook's 30 s and the server's own 34 s, so that a slow write is answered. */
  private static final Duration DEADLINE = Duration.ofSeconds(40);

  private static final MediaType PROTOBUF = MediaType.get(Format.PROTOBUF_TYPE);

  private final String method;
  private final List<String> path;
  private final Map<String, String> query = new LinkedHashMap<>();
  private String accept = Format.JSON_TYPE;
  private @Nullable RequestBody body;
  private Duration deadline = DEADLINE;
  private int attempts = 5;
  private Consumer<Call> beforeEachAttempt = _ -> {};
  private @Nullable Clearance clearance;

  public Request(String method, List<String> path) {
    for (String segment : path) {
      if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
        throw new IllegalArgumentException("'" + segment + "' is not a name, in " + path);
      }
    }
    this.method = method;
    this.path = path;
  }

  /** A request for all of a resource's objects in a namespace or, given "", in the cluster. */
  public static Request toCollection(String method, ResourceType type, String namespace) {
    return new Request(method, collection(type, namespace));
  }

  /** A request for one object, or for its subresource unless that is empty. */
  public static Request toObject(String method, ResourceType type, Key key, String subresource) {
    List<String> path = collection(type, key.namespace());
    path.add(key.name());
    if (!subresource.isEmpty()) {
      path.add(subresource);
    }
    return new Request(method, path);
  }

  private static List<String> collection(ResourceType type, String namespace) {
    List<String> path =
        new ArrayList<>(type.group().isEmpty() ? List.of("api") : List.of("apis", type.group()));
    path.add(type.version());
    if (type.namespaced() && !namespace.isEmpty()) {
      path.addAll(List.of("namespaces", namespace));
    }
    path.add(type.plural());
    return path;
  }

  /** Adds a parameter, unless its value is empty. */
  public Request query(String name, String value) {
    if (!value.isEmpty()) {
      query.put(name, value);
    }
    return this;
  }

  public Request accept(String accept) {
    this.accept = accept;
    return this;
  }

  /** Sends {@code payload}. A JSON document goes as {@code jsonType}. */
  public Request body(String apiVersion, Payload payload, String jsonType) {
    body =
        switch (payload) {
          case Payload.Protobuf object ->
              RequestBody.create(Envelope.seal(apiVersion, object).toByteArray(), PROTOBUF);
          case Payload.Document(Json json) ->
              RequestBody.create(json.toString().getBytes(UTF_8), MediaType.get(jsonType));
        };
    return this;
  }

  public Request deadline(Duration deadline) {
    this.deadline = deadline;
    return this;
  }

  /** Fails at the first refusal, for a caller that has a better plan than asking again. */
  Request once() {
    attempts = 1;
    return this;
  }

  int attempts() {
    return attempts;
  }

  Duration deadline() {
    return deadline;
  }

  /** Runs {@code hook} just before each attempt. It may throw, or keep the call to cancel it. */
  public Request beforeEachAttempt(Consumer<Call> hook) {
    beforeEachAttempt = hook;
    return this;
  }

  /** Lets it leave only with {@code clearance}. */
  public Request onlyWith(Clearance clearance) {
    this.clearance = clearance;
    return this;
  }

  /** Its method, namespace and resource, which are what admission rules match on. */
  String target() {
    int resource = !path.isEmpty() && path.getFirst().equals("api") ? 2 : 3;
    if (path.size() > resource + 2 && path.get(resource).equals("namespaces")) {
      resource += 2;
    }
    return method + " " + String.join("/", path.subList(0, Math.min(path.size(), resource + 1)));
  }

  void announce(Call call) {
    beforeEachAttempt.accept(call);
  }

  String method() {
    return method;
  }

  boolean isWatch() {
    return query.containsKey("watch");
  }

  okhttp3.Request toHttp(HttpUrl server) {
    HttpUrl.Builder url = server.newBuilder();
    path.forEach(url::addPathSegment);
    query.forEach(url::addQueryParameter);
    return new okhttp3.Request.Builder()
        .url(url.build())
        .header("Accept", accept)
        .method(method, body)
        .tag(Clearance.class, clearance)
        .build();
  }
}
