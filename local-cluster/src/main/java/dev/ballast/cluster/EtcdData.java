package dev.ballast.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Proxy;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** etcd's folder and its revision. It needs no etcdutl, which the envtest archive lacks. */
record EtcdData(Path home, String url) {
  private static final String KEY = Base64.getEncoder().encodeToString("/bump".getBytes(UTF_8));
  private static final OkHttpClient HTTP = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();

  Path folder() {
    return home.resolve("etcd");
  }

  /** etcd is frozen meanwhile, so the copy is what a power cut would leave. */
  void copyTo(Path backup, TetheredProcess etcd) {
    shell(
        "kill -STOP $3; cp -Rp \"$1/.\" \"$2\"; status=$?; kill -CONT $3; exit $status",
        folder(),
        backup,
        etcd.process().pid());
  }

  /** etcd must not be running. */
  void replaceWith(Path backup) {
    shell("rm -rf \"$1\" && cp -Rp \"$2\" \"$1\"", folder(), backup);
  }

  /** Writes once, and returns the revision that that made. */
  long advance() {
    return Long.parseLong(post("put", Map.of("key", KEY)).text("header", "revision"));
  }

  /** Moves past {@code revision}, and forgets all history. */
  void bumpPast(long revision) {
    long reached = advance();
    while (reached <= revision) {
      reached = advance();
    }
    post("compaction", Map.of("revision", reached));
  }

  private Document post(String verb, Map<String, ?> body) {
    var request =
        new Request.Builder()
            .url(url + "/v3/kv/" + verb)
            .post(RequestBody.create(JsonApi.toJson(body), MediaType.get("application/json")));
    try (Response response = HTTP.newCall(request.build()).execute()) {
      String text = response.body().string();
      if (!response.isSuccessful()) {
        throw new ClusterException("etcd refused a " + verb + ": " + text);
      }
      return Document.parse(text);
    } catch (IOException e) {
      throw new ClusterException("cannot reach etcd", e);
    }
  }

  private void shell(String script, Object... arguments) {
    var command = Stream.concat(Stream.of("/bin/sh", "-c", script, "sh"), Stream.of(arguments));
    TetheredProcess.run(command.map(Object::toString).toList(), home.resolve("backup.log"));
  }
}
