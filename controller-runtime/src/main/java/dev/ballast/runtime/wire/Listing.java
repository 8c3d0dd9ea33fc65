package dev.ballast.runtime.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.Meta.ListMeta;
import io.kubernetes.client.proto.Runtime.Unknown;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.ResponseBody;
import okio.Okio;

/**
 * A consistent, paged list. Protobuf items are handed on as they arrive, so no page is held whole.
 */
public final class Listing {
  private static final Duration PAGE_DEADLINE = Duration.ofSeconds(70);
  private static final int PAGE = 500;
  private static final int STREAMED_PAGE = 10_000;
  private static final int METADATA_FIELD = 1;
  private static final int ITEMS_FIELD = 2;

  private record Page(String version, String next) {}

  private final Transport transport;
  private final Scope scope;
  private final Format format;
  private final Consumer<Call> started;

  /** Lists {@code scope}. {@code started} sees each call, so that it can cancel it. */
  public Listing(Transport transport, Scope scope, Format format, Consumer<Call> started) {
    this.transport = transport;
    this.scope = scope;
    this.format = format;
    this.started = started;
  }

  /** Hands each object to {@code items}, and returns the list's resource version. */
  public String read(Consumer<Payload> items) {
    return rest(page(scope.request(), PAGE, items), PAGE, items);
  }

  /**
   * The same, but if there is more than a page, takes it from the server's watch cache, at a
   * version no older than the first page's. That is as fresh, and spares a server that would
   * otherwise decode every object from etcd. {@code restart} must discard the items so far.
   */
  public String readLarge(Consumer<Payload> items, Runnable restart) {
    Page first = page(scope.request(), PAGE, items);
    if (first.next().isEmpty() || format == Format.JSON) {
      return rest(first, PAGE, items);
    }
    restart.run();
    try {
      Request cached =
          scope
              .request()
              .query("resourceVersion", first.version())
              .query("resourceVersionMatch", "NotOlderThan");
      return rest(page(cached.once(), STREAMED_PAGE, items), STREAMED_PAGE, items);
    } catch (ApiException e) {
      if (e.code() != 504) {
        throw e;
      }
      restart.run(); // The watch cache lags, as it can with an etcd that reports no progress.
      return read(items);
    }
  }

  /** The first object, if there is any. */
  public Optional<Payload> first() {
    List<Payload> found = new ArrayList<>();
    read(found::add);
    return found.stream().findFirst();
  }

  /** The server's present resource version. */
  public String version() {
    return page(scope.request().once(), 1, _ -> {}).version();
  }

  private String rest(Page first, int size, Consumer<Payload> items) {
    Page page = first;
    while (!page.next().isEmpty()) {
      page = page(scope.request().query("continue", page.next()), size, items);
    }
    return page.version();
  }

  private Page page(Request request, int size, Consumer<Payload> items) {
    return transport.exchange(
        request
            .accept(format.acceptList())
            .query("limit", String.valueOf(size))
            .deadline(PAGE_DEADLINE)
            .beforeEachAttempt(started),
        body ->
            Envelope.isProtobuf(body) ? protobuf(body, scope, items) : json(body, scope, items));
  }

  private static Page json(ResponseBody body, Scope scope, Consumer<Payload> items)
      throws IOException {
    Json list = Json.parse(body.string());
    if (!list.at("metadata").exists()) {
      throw new IllegalArgumentException("it is not a list");
    }
    list.at("items")
        .list()
        .forEach(item -> items.accept(new Payload.Document(Codec.typed(scope.type(), item))));
    return new Page(
        list.at("metadata", "resourceVersion").text(), list.at("metadata", "continue").text());
  }

  private static Page protobuf(ResponseBody body, Scope scope, Consumer<Payload> items)
      throws IOException {
    var input = CodedInputStream.newInstance(body.byteStream(), 1 << 16);
    input.skipRawBytes(Envelope.MAGIC.size());
    for (int tag = input.readTag();
        WireFormat.getTagFieldNumber(tag) != Unknown.RAW_FIELD_NUMBER;
        tag = input.readTag()) {
      input.skipField(tag);
    }
    input.pushLimit(input.readRawVarint32());
    ByteString listMeta = ByteString.EMPTY;
    // Counting the bytes, where the stream's end would pass for the list's, catches a cut-off
    // reply.
    while (input.getBytesUntilLimit() > 0) {
      int tag = input.readTag();
      switch (WireFormat.getTagFieldNumber(tag)) {
        case METADATA_FIELD -> listMeta = input.readBytes();
        case ITEMS_FIELD ->
            items.accept(
                new Payload.Protobuf(
                    scope.type().kind(), UnsafeByteOperations.unsafeWrap(input.readByteArray())));
        default -> input.skipField(tag);
      }
    }
    // Reading to the end lets an HTTP/1.1 connection be used again.
    body.source().readAll(Okio.blackhole());
    return new Page(
        Fields.firstText(listMeta, ListMeta.RESOURCEVERSION_FIELD_NUMBER),
        Fields.firstText(listMeta, ListMeta.CONTINUE_FIELD_NUMBER));
  }
}
