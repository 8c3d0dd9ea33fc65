package dev.ballast.bench;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.sun.net.httpserver.HttpExchange;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.LoopbackServer;
import dev.ballast.cluster.User;
import dev.ballast.runtime.wire.Envelope;
import dev.ballast.runtime.wire.Payload;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.Runtime.RawExtension;
import io.kubernetes.client.proto.V1;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * An API server with more pods than a small machine's etcd could hold. It makes up the pods,
 * ReplicaSets and Deployments, passes other reads on to a real server, and refuses writes. Only its
 * pod watch ever speaks.
 */
final class SyntheticServer implements AutoCloseable {
  private static final String PROTOBUF = "application/vnd.kubernetes.protobuf";
  private static final String PODS = "/api/v1/pods";

  private final LocalCluster real;
  private final Specimen specimen;
  private final int apps;
  private final int appsPerNamespace;
  private final LoopbackServer server;
  private final AtomicInteger writes = new AtomicInteger();
  private final AtomicLong version = new AtomicLong(Specimen.FIRST_VERSION);
  private volatile @Nullable DataOutputStream podWatch;

  SyntheticServer(LocalCluster real, Specimen specimen, int apps, int appsPerNamespace) {
    this.real = real;
    this.specimen = specimen;
    this.apps = apps;
    this.appsPerNamespace = appsPerNamespace;
    this.server = real.serve(this::answer);
  }

  Path kubeconfig() {
    return real.kubeconfig(User.ADMIN, server.url());
  }

  boolean isWatched() {
    return podWatch != null;
  }

  int writes() {
    return writes.get();
  }

  /** Sends pod {@code n} again, with a new version. */
  void change(int n) throws IOException {
    var object = RawExtension.newBuilder().setRaw(sealed("Pod", pod(n, version.incrementAndGet())));
    var event = Meta.WatchEvent.newBuilder().setType("MODIFIED").setObject(object).build();
    DataOutputStream out = Objects.requireNonNull(podWatch);
    out.writeInt(event.getSerializedSize());
    event.writeTo(out);
    out.flush();
  }

  private ByteString pod(int n, long at) {
    return specimen.pod(n, n / Specimen.REPLICAS / appsPerNamespace, at, apps * Specimen.REPLICAS);
  }

  private void answer(HttpExchange exchange) throws IOException {
    HttpUrl url = HttpUrl.get(real.server() + exchange.getRequestURI());
    if (!exchange.getRequestMethod().equals("GET")) {
      writes.incrementAndGet();
      LoopbackServer.refuse(exchange, 403, "the synthetic server takes no writes");
    } else if (url.queryParameter("watch") != null) {
      exchange.getResponseHeaders().set("Content-Type", PROTOBUF + ";stream=watch");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().flush();
      if (url.encodedPath().equals(PODS)) {
        podWatch = new DataOutputStream(exchange.getResponseBody());
      }
    } else {
      switch (url.encodedPath()) {
        case PODS ->
            page(
                exchange,
                url,
                "Pod",
                apps * Specimen.REPLICAS,
                n -> pod(n, Specimen.FIRST_VERSION));
        case "/apis/apps/v1/replicasets" ->
            page(
                exchange,
                url,
                "ReplicaSet",
                apps,
                n -> specimen.replicaSet(n, n / appsPerNamespace));
        case "/apis/apps/v1/deployments" ->
            page(
                exchange,
                url,
                "Deployment",
                apps,
                n -> specimen.deployment(n, n / appsPerNamespace));
        default -> passOn(exchange, url);
      }
    }
  }

  private void page(
      HttpExchange exchange, HttpUrl url, String kind, int count, IntFunction<ByteString> item)
      throws IOException {
    int from = number(url, "continue", 0);
    int to = Math.min(count, from + number(url, "limit", count));
    var list = ByteString.newOutput();
    var fields = CodedOutputStream.newInstance(list);
    var metadata =
        Meta.ListMeta.newBuilder()
            .setResourceVersion(version.toString())
            .setContinue(to < count ? String.valueOf(to) : "");
    fields.writeMessage(V1.PodList.METADATA_FIELD_NUMBER, metadata.build());
    for (int n = from; n < to; n++) {
      fields.writeBytes(V1.PodList.ITEMS_FIELD_NUMBER, item.apply(n));
    }
    fields.flush();
    reply(exchange, 200, PROTOBUF, sealed(kind + "List", list.toByteString()).toByteArray());
  }

  private static int number(HttpUrl url, String parameter, int fallback) {
    String text = url.queryParameter(parameter);
    return text == null || text.isEmpty() ? fallback : Integer.parseInt(text);
  }

  private static ByteString sealed(String kind, ByteString raw) {
    return Envelope.seal("", new Payload.Protobuf(kind, raw));
  }

  private void passOn(HttpExchange exchange, HttpUrl url) throws IOException {
    var request = new Request.Builder().url(url);
    for (String header : List.of("Accept", "Authorization")) {
      exchange
          .getRequestHeaders()
          .getOrDefault(header, List.of())
          .forEach(value -> request.addHeader(header, value));
    }
    try (Response response = real.http().newCall(request.build()).execute()) {
      reply(
          exchange,
          response.code(),
          String.valueOf(response.header("Content-Type")),
          response.body().bytes());
    }
  }

  private static void reply(HttpExchange exchange, int code, String type, byte[] body)
      throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", type);
      exchange.sendResponseHeaders(code, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
