package dev.ballast.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's API by path, in JSON, as its administrator. It shares no code with the runtime, so
 * it can judge it.
 *
 * <p>A body is JSON text, a {@link Document}, or maps and lists. Every failure is a {@link
 * ClusterException}.
 */
public final class JsonApi {
  private static final Gson GSON = new Gson();
  private static final Duration DEADLINE = Duration.ofSeconds(60);

  /** Tells the mirrors that what they hold may never have happened. */
  final AtomicInteger restores = new AtomicInteger();

  private final OkHttpClient http;
  private final String server;
  private final String token;

  JsonApi(OkHttpClient http, String server, String token) {
    this.http = http;
    this.server = server;
    this.token = token;
  }

  /** Reads an object or a list. */
  public Document get(String path) {
    return send("GET", path, null);
  }

  /** Posts to a collection or a subresource. */
  public Document create(String path, Object body) {
    return send("POST", path, encode(body, "application/json"));
  }

  /** Replaces an object or a subresource. */
  public Document replace(String path, Object body) {
    return send("PUT", path, encode(body, "application/json"));
  }

  /** Sends a JSON merge patch. */
  public Document patch(String path, Object body) {
    return send("PATCH", path, encode(body, "application/merge-patch+json"));
  }

  /** Creates the object at this path or makes it match, by server-side apply. The path names it. */
  public Document apply(String path, Object body) {
    String url = path + "?fieldManager=local-cluster&force=true";
    JsonObject object = Document.parse(toJson(body)).json().getAsJsonObject();
    object.asMap().putIfAbsent("metadata", new JsonObject());
    object.getAsJsonObject("metadata").addProperty("name", path.replaceFirst(".*/", ""));
    return send("PATCH", url, encode(object, "application/apply-patch+yaml"));
  }

  /** Deletes an object or a collection. One that is already gone is no failure. */
  public void delete(String path) {
    delete(path, Map.of());
  }

  /** Deletes with these {@code DeleteOptions}. */
  public void delete(String path, Object options) {
    try {
      send("DELETE", path, encode(options, "application/json"));
    } catch (ClusterException e) {
      if (e.code() != 404) {
        throw e;
      }
    }
  }

  /** Keeps a copy of a collection, and tells the listener of each object and each change. */
  public Mirror mirror(String path, Mirror.Listener listener) {
    return new Mirror(this, path, listener);
  }

  Call stream(String path) {
    return call("GET", path, null);
  }

  private Call call(String method, String path, @Nullable RequestBody body) {
    return http.newCall(
        new Request.Builder()
            .url(server + path)
            .header("Authorization", "Bearer " + token)
            .header("Accept", "application/json")
            .header("Accept-Encoding", "identity")
            .header("User-Agent", "local-cluster")
            .method(method, body)
            .build());
  }

  private Document send(String method, String path, @Nullable RequestBody body) {
    Call call = call(method, path, body);
    call.timeout().timeout(DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
    try (Response response = call.execute()) {
      String text = response.body().string();
      if (!response.isSuccessful()) {
        throw new ClusterException(
            "%s %s answered %d: %s".formatted(method, path, response.code(), text.strip()),
            response.code());
      }
      return Document.parse(text);
    } catch (IOException e) {
      throw new ClusterException(method + " " + path + " failed", e);
    }
  }

  private static RequestBody encode(Object body, String mediaType) {
    return RequestBody.create(toJson(body).getBytes(UTF_8), MediaType.get(mediaType));
  }

  static String toJson(Object body) {
    return body instanceof String || body instanceof Document ? body.toString() : GSON.toJson(body);
  }
}
