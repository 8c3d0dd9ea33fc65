package dev.ballast.runtime.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.Meta.WatchEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import okhttp3.Call;
import okio.BufferedSource;

/** One watch, from its opening to its end. */
public final class Watching {
  /** Far above etcd's limit on an object. */
  private static final int LARGEST_EVENT = 64 << 20;

  /** Receives a watch's events. */
  public interface Listener {
    void opened();

    void changed(Payload object);

    void deleted(Payload object);

    void bookmarked(String version);
  }

  private Watching() {}

  /** Returns when the server ends the watch, and throws if it fails or is cancelled. */
  public static void follow(
      Transport transport,
      Scope scope,
      Format format,
      String version,
      Consumer<Call> started,
      Listener listener) {
    int seconds = ThreadLocalRandom.current().nextInt(300, 600);
    Request request =
        scope
            .request()
            .accept(format.acceptOne())
            .query("watch", "true")
            .query("allowWatchBookmarks", "true")
            .query("resourceVersion", version)
            .query("timeoutSeconds", String.valueOf(seconds))
            .deadline(Duration.ofSeconds(seconds + 30L))
            .beforeEachAttempt(started);
    transport.exchange(
        request,
        body -> {
          listener.opened();
          boolean protobuf = Envelope.isProtobuf(body);
          for (BufferedSource source = body.source(); !source.exhausted(); ) {
            if (protobuf) {
              readFrame(source, listener);
            } else {
              Json event = Json.parse(readLine(source));
              deliver(event.at("type").text(), new Payload.Document(event.at("object")), listener);
            }
          }
          return true;
        });
  }

  /** The last event may have no line feed. A reply that was cut off throws before it ends. */
  private static String readLine(BufferedSource source) throws IOException {
    boolean last =
        source.indexOf((byte) '\n', 0, LARGEST_EVENT) < 0 && !source.request(LARGEST_EVENT);
    return last ? source.readUtf8() : source.readUtf8LineStrict(LARGEST_EVENT);
  }

  private static void readFrame(BufferedSource source, Listener listener) throws IOException {
    int length = source.readInt();
    if (length < 0 || length > LARGEST_EVENT) {
      throw new IllegalArgumentException("a watch event of " + length + " bytes");
    }
    ByteString event = UnsafeByteOperations.unsafeWrap(source.readByteArray(length));
    ByteString object = Fields.first(Fields.first(event, WatchEvent.OBJECT_FIELD_NUMBER), 1);
    deliver(Fields.firstText(event, WatchEvent.TYPE_FIELD_NUMBER), Envelope.open(object), listener);
  }

  private static void deliver(String type, Payload object, Listener listener) {
    switch (type) {
      case "ADDED", "MODIFIED" -> listener.changed(object);
      case "DELETED" -> listener.deleted(object);
      case "BOOKMARK" -> listener.bookmarked(object.metadata().version());
      case "ERROR" -> throw Refusals.of(object, Duration.ZERO);
      default -> throw new IllegalArgumentException("a watch event of type '" + type + "'");
    }
  }
}
