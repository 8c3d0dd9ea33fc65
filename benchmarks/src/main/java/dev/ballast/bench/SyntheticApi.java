package dev.ballast.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpExchange;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Timestamps;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.LoopbackServer;
import dev.ballast.cluster.User;
import dev.ballast.runtime.wire.Envelope;
import dev.ballast.runtime.wire.Payload;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Runtime.RawExtension;
import io.kubernetes.client.proto.V1;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;

/**
 * An API server with more objects than a small machine's etcd could hold. It makes up the lists
 * that it is given, and passes other reads on to a real server. Its watches say only what is sent
 * to them.
 */
final class SyntheticApi implements AutoCloseable {
  static final Meta.Time LONG_AGO = Timestamps.of(Instant.parse("2025-01-01T00:00:00Z"));

  private static final String PROTOBUF = "application/vnd.kubernetes.protobuf";

  private final LocalCluster real;
  private final LoopbackServer server;
  private final Map<String, Listed> lists = new ConcurrentHashMap<>();
  private final Map<String, List<DataOutputStream>> watches = new ConcurrentHashMap<>();
  private final Map<String, AtomicInteger> writes = new ConcurrentHashMap<>();
  private final Map<String, Kind<? extends Message>> accepted = new ConcurrentHashMap<>();
  private final AtomicLong version = new AtomicLong(Specimen.FIRST_VERSION);

  private record Listed(String kind, int count, IntFunction<ByteString> item) {}

  SyntheticApi(LocalCluster real) {
    this.real = real;
    this.server = real.serve(this::answer);
  }

  Path kubeconfig() {
    return real.kubeconfig(User.ADMIN, server.url());
  }

  /** Lists {@code count} objects of a type, across all namespaces. */
  void list(ResourceType type, int count, IntFunction<ByteString> item) {
    lists.put(pathOf(type), new Listed(type.kind(), count, item));
  }

  /** Answers and announces creates and updates of a kind, and stores none. Others are refused. */
  void accept(Kind<? extends Message> kind) {
    accepted.put(kind.type().plural(), kind);
  }

  boolean isWatched(ResourceType type) {
    return watches.containsKey(pathOf(type));
  }

  int writes() {
    return writes.values().stream().mapToInt(AtomicInteger::get).sum();
  }

  int writes(ResourceType type) {
    return writes.getOrDefault(type.plural(), new AtomicInteger()).get();
  }

  /** Tells a type's watches of the object that is made for the next version. */
  synchronized ByteString send(String change, ResourceType type, LongFunction<ByteString> object)
      throws IOException {
    ByteString sealed = sealed(type.kind(), object.apply(version.incrementAndGet()));
    var event =
        Meta.WatchEvent.newBuilder()
            .setType(change)
            .setObject(RawExtension.newBuilder().setRaw(sealed))
            .build();
    List<DataOutputStream> open = watches.getOrDefault(pathOf(type), List.of());
    for (DataOutputStream out : List.copyOf(open)) {
      try {
        out.writeInt(event.getSerializedSize());
        event.writeTo(out);
        out.flush();
      } catch (IOException _) {
        open.remove(out); // The manager has closed it.
      }
    }
    return sealed;
  }

  /** The metadata of a made-up object. */
  static ObjectMeta.Builder metadata(String name, long version) {
    return ObjectMeta.newBuilder()
        .setName(name)
        .setUid(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString())
        .setResourceVersion(String.valueOf(version))
        .setCreationTimestamp(LONG_AGO);
  }

  private static String pathOf(ResourceType type) {
    return (type.group().isEmpty() ? "/api/" : "/apis/") + type.apiVersion() + "/" + type.plural();
  }

  private void answer(HttpExchange exchange) throws IOException {
    HttpUrl url = HttpUrl.get(real.server() + exchange.getRequestURI());
    // No other selector leaves out a made-up object, so this is the only one that it heeds.
    boolean mirrors = String.valueOf(url.queryParameter("labelSelector")).contains("mirroring");
    Listed listed = mirrors ? null : lists.get(url.encodedPath());
    if (!exchange.getRequestMethod().equals("GET")) {
      write(exchange, url.pathSegments());
    } else if (url.queryParameter("watch") != null) {
      exchange.getResponseHeaders().set("Content-Type", PROTOBUF + ";stream=watch");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().flush();
      if (!mirrors) {
        watches
            .computeIfAbsent(url.encodedPath(), _ -> new CopyOnWriteArrayList<>())
            .add(new DataOutputStream(exchange.getResponseBody()));
      }
    } else if (listed != null) {
      page(exchange, url, listed.kind(), listed.count(), listed.item());
    } else {
      passOn(exchange, url);
    }
  }

  private void write(HttpExchange exchange, List<String> path) throws IOException {
    int namespaces = path.indexOf("namespaces");
    String plural = namespaces >= 0 && namespaces + 2 < path.size() ? path.get(namespaces + 2) : "";
    Kind<? extends Message> kind = accepted.get(plural);
    if (kind != null
        && kind.form() instanceof Form.Model<?> model
        && PROTOBUF.equals(exchange.getRequestHeaders().getFirst("Content-Type"))) {
      ByteString body = Envelope.open(ByteString.readFrom(exchange.getRequestBody())).bytes();
      Message object = model.prototype().getParserForType().parseFrom(body);
      boolean create = exchange.getRequestMethod().equals("POST");
      ByteString stored =
          send(create ? "ADDED" : "MODIFIED", kind.type(), at -> stored(object, at));
      reply(exchange, create ? 201 : 200, PROTOBUF, stored.toByteArray());
    } else {
      LoopbackServer.refuse(exchange, 403, "the synthetic server takes no such write");
    }
    writes.computeIfAbsent(plural, _ -> new AtomicInteger()).incrementAndGet();
  }

  private static ByteString stored(Message object, long version) {
    FieldDescriptor field = object.getDescriptorForType().findFieldByName("metadata");
    ObjectMeta.Builder metadata = ((ObjectMeta) object.getField(field)).toBuilder();
    if (metadata.getUid().isEmpty()) {
      metadata
          .setUid(UUID.randomUUID().toString())
          .setCreationTimestamp(Timestamps.of(Instant.now()));
    }
    return object.toBuilder()
        .setField(field, metadata.setResourceVersion(String.valueOf(version)).build())
        .build()
        .toByteString();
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
