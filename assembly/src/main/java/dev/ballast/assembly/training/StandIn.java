package dev.ballast.assembly.training;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.LoopbackServer;
import dev.ballast.runtime.wire.Envelope;
import dev.ballast.runtime.wire.Payload;
import io.kubernetes.client.proto.Meta.ListMeta;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Meta.WatchEvent;
import io.kubernetes.client.proto.Runtime.RawExtension;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPOutputStream;

/**
 * Just enough of an API server to lead the manager through its start: it lists, and echoes writes.
 */
final class StandIn implements HttpHandler {
  private static final String PROTOBUF = "application/vnd.kubernetes.protobuf";

  private final AtomicLong version = new AtomicLong(1);
  private final CountDownLatch podCreated = new CountDownLatch(1);

  /** Whether a pod is created in time, which shows that a Deployment has been followed through. */
  boolean awaitPod(int seconds) throws InterruptedException {
    return podCreated.await(seconds, TimeUnit.SECONDS);
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String query = Objects.toString(exchange.getRequestURI().getQuery(), "");
    boolean reads = exchange.getRequestMethod().equals("GET");
    Optional<Kind<? extends Message>> kind = Samples.kindIn(path);
    if (path.equals("/api") || path.equals("/apis")) {
      LoopbackServer.reply(exchange, 200, Samples.discovery(path.equals("/api")));
    } else if (!reads) {
      echo(exchange, kind);
    } else if (query.contains("watch=")) {
      watch(exchange, kind);
    } else if (query.contains("limit=")) {
      list(exchange, kind);
    } else if (kind.isPresent() && path.endsWith(kind.get().type().plural() + "/app")) {
      send(exchange, seal(Samples.object(kind.get()).orElseThrow()));
    } else {
      String name = path.substring(path.lastIndexOf('/') + 1);
      LoopbackServer.reply(
          exchange,
          404,
          Map.of(
              "kind",
              "Status",
              "code",
              404,
              "reason",
              "NotFound",
              "details",
              Map.of("name", name)));
    }
  }

  private void list(HttpExchange exchange, Optional<Kind<? extends Message>> kind)
      throws IOException {
    ByteString.Output list = ByteString.newOutput();
    var fields = CodedOutputStream.newInstance(list);
    fields.writeMessage(1, ListMeta.newBuilder().setResourceVersion(version.toString()).build());
    Optional<Message> item = kind.isPresent() ? Samples.object(kind.get()) : Optional.empty();
    if (item.isPresent()) {
      fields.writeMessage(2, item.get());
    }
    fields.flush();
    send(exchange, seal("List", list.toByteString()));
  }

  /** Delivers one change, and stays open. */
  private void watch(HttpExchange exchange, Optional<Kind<? extends Message>> kind)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", PROTOBUF);
    exchange.sendResponseHeaders(200, 0);
    var out = new DataOutputStream(exchange.getResponseBody());
    if (kind.equals(Optional.of(Kinds.WHOLE_POD))) {
      Message pod = stored(Samples.object(Kinds.WHOLE_POD).orElseThrow().toBuilder());
      var event =
          WatchEvent.newBuilder()
              .setType("MODIFIED")
              .setObject(RawExtension.newBuilder().setRaw(seal(pod)))
              .build();
      out.writeInt(event.getSerializedSize());
      event.writeTo(out);
    }
    out.flush();
  }

  private void echo(HttpExchange exchange, Optional<Kind<? extends Message>> kind)
      throws IOException {
    ByteString body = ByteString.readFrom(exchange.getRequestBody());
    if (!PROTOBUF.equals(exchange.getRequestHeaders().getFirst("Content-Type"))) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      body.writeTo(exchange.getResponseBody());
      exchange.close();
      return;
    }
    Payload.Protobuf object = Envelope.open(body);
    if (kind.isEmpty() || !kind.get().type().kind().equals(object.kind())) {
      send(exchange, body);
      return;
    }
    send(exchange, seal(stored(Samples.builder(kind.get()).mergeFrom(object.bytes()))));
    if (kind.get().equals(Kinds.WHOLE_POD)) {
      podCreated.countDown();
    }
  }

  private Message stored(Message.Builder object) {
    var field = object.getDescriptorForType().findFieldByName("metadata");
    var metadata = ((ObjectMeta) object.getField(field)).toBuilder();
    metadata
        .setUid(metadata.getName())
        .setGeneration(1)
        .setResourceVersion(String.valueOf(version.incrementAndGet()));
    return object.setField(field, metadata.build()).build();
  }

  private static ByteString seal(Message object) {
    return seal(object.getDescriptorForType().getName(), object.toByteString());
  }

  private static ByteString seal(String kind, ByteString raw) {
    return Envelope.seal("", new Payload.Protobuf(kind, raw));
  }

  private static void send(HttpExchange exchange, ByteString body) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", PROTOBUF);
    exchange.getResponseHeaders().set("Content-Encoding", "gzip");
    exchange.sendResponseHeaders(200, 0);
    try (var out = new GZIPOutputStream(exchange.getResponseBody())) {
      body.writeTo(out);
    }
  }
}
