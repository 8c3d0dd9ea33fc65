package dev.ballast.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Call;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * A live copy of one collection. It is full when constructed, and outlasts restarts of the API
 * server. The listener hears of changes one at a time, in the server's order.
 */
public final class Mirror implements AutoCloseable {
  /** Hears that an object was added or changed, or that it is {@code gone}. */
  @FunctionalInterface
  public interface Listener {
    /** Called after the mirror shows the change. */
    void changed(Document object, boolean gone);
  }

  private static final Duration RECONNECT = Duration.ofMillis(100);
  private static final Duration CATCH_UP = Duration.ofMinutes(1);

  private final JsonApi api;
  private final String path;
  private final Listener listener;
  private final Map<String, Document> byUid = new ConcurrentHashMap<>();
  private volatile String version = "";
  private long newest;
  private int restores;
  private volatile boolean closed;
  private volatile @Nullable Call watch;

  Mirror(JsonApi api, String path, Listener listener) {
    this.api = api;
    this.path = path;
    this.listener = listener;
    restores = api.restores.get();
    list();
    Thread.ofVirtual().name("mirror " + path).start(this::follow);
  }

  /** The objects as last heard of. */
  public List<Document> objects() {
    return List.copyOf(byUid.values());
  }

  /** Returns once the listener has heard of everything that the server holds now. */
  public void catchUp() {
    Document list = api.get(path);
    Waiting.until("the watch of " + path + " catches up", CATCH_UP, () -> shows(list));
  }

  private synchronized boolean shows(Document list) {
    var listed = new HashSet<String>();
    list.list("items").forEach(object -> listed.add(object.uid()));
    return restores == api.restores.get()
        && list.list("items").stream().allMatch(object -> versionOf(object) <= newest)
        && objects().stream()
            .allMatch(kept -> listed.contains(kept.uid()) || versionOf(kept) > versionOf(list));
  }

  private static long versionOf(Document object) {
    return Long.parseLong(object.text("metadata", "resourceVersion"));
  }

  private void follow() {
    while (!closed) {
      try {
        forgetIfRestored();
        if (version.isEmpty()) {
          list();
        }
        watch();
      } catch (IOException | ClusterException _) {
        // The server is restarting, or this mirror was closed.
      }
      Waiting.pause(RECONNECT);
    }
  }

  private synchronized void forgetIfRestored() {
    if (restores != api.restores.get()) {
      restores = api.restores.get();
      objects().forEach(object -> record(object, true));
      newest = 0;
      version = "";
    }
  }

  private synchronized void list() {
    Document list = api.get(path);
    var vanished = new HashSet<>(byUid.keySet());
    list.list("items").forEach(object -> vanished.remove(object.uid()));
    objects().stream().filter(o -> vanished.contains(o.uid())).forEach(o -> record(o, true));
    list.list("items").forEach(object -> record(object, false));
    version = list.text("metadata", "resourceVersion");
  }

  private void watch() throws IOException {
    String query = "watch=true&allowWatchBookmarks=true&resourceVersion=" + version;
    Call call = api.stream(path + (path.contains("?") ? "&" : "?") + query);
    watch = call;
    if (closed) {
      return;
    }
    try (Response response = call.execute()) {
      var lines = response.body().source();
      while (response.isSuccessful() && !version.isEmpty() && !lines.exhausted()) {
        Document event = Document.parse(lines.readUtf8LineStrict());
        Document object = event.at("object");
        switch (event.text("type")) {
          case "ADDED", "MODIFIED" -> record(object, false);
          case "DELETED" -> record(object, true);
          default -> {}
        }
        // An ERROR has no version, which leads to a new list.
        version = object.text("metadata", "resourceVersion");
      }
    }
  }

  private synchronized void record(Document object, boolean gone) {
    newest = Math.max(newest, versionOf(object));
    if (gone) {
      byUid.remove(object.uid());
    } else {
      byUid.put(object.uid(), object);
    }
    if (!closed) {
      listener.changed(object, gone);
    }
  }

  @Override
  public void close() {
    closed = true;
    Call call = watch;
    if (call != null) {
      call.cancel();
    }
  }
}
