package dev.ballast.runtime.cache;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Payload;
import java.util.List;
import java.util.Map;

/** Carries the outcome of a write into every cache that covers its object. */
public final class WriteThrough {
  private final SharedCaches caches;

  public WriteThrough(SharedCaches caches) {
    this.caches = caches;
  }

  /** The format to ask a reply in, so that the caches can use it as well as the caller. */
  public Format replyFormat(ResourceType type, Key key, Format wanted) {
    return wanted != Format.METADATA
        ? wanted
        : feeds(type, key).stream()
            .filter(feed -> feed.scope().type().equals(type))
            .map(feed -> Format.of(feed.form()))
            .filter(format -> format != Format.METADATA)
            .findFirst()
            .orElse(wanted);
  }

  /** The newest version that a watch has shown. Any later create must get a higher one. */
  public long newestVersion(ResourceType type, Key key) {
    return feeds(type, key).stream().mapToLong(feed -> feed.timeline().watched()).max().orElse(0);
  }

  /** The server holds {@code reply}, which was asked for in {@code format}. */
  public void written(ResourceType type, Payload reply, Metadata metadata, Format format) {
    for (Reflector feed : feeds(type, metadata.key())) {
      Format needed = Format.of(feed.form());
      if (!feed.scope().selector().matches(metadata.labels())) {
        feed.timeline().left(metadata);
      } else if (needed.isContainedIn(format)
          && (needed == Format.METADATA || feed.scope().type().equals(type))) {
        feed.decode(reply, metadata).ifPresent(feed.timeline()::written);
      } else {
        long version = Versions.parse(metadata.version());
        feed.timeline().expect(version);
        feed.control().awaitVersion(version);
      }
    }
  }

  /** The object has left the server. */
  public void deleted(ResourceType type, Metadata object) {
    feeds(type, object.key()).forEach(feed -> feed.timeline().deleted(object));
  }

  /** The object has probably changed in a way that only its watch can tell. */
  public void suspect(ResourceType type, Key key) {
    feeds(type, key).forEach(feed -> feed.silence().suspect());
  }

  /** The object has this version now, though we have no copy of it. */
  public void expect(ResourceType type, Metadata object) {
    feeds(type, object.key()).stream()
        .filter(feed -> feed.scope().selector().requirements().isEmpty())
        .forEach(feed -> feed.timeline().expect(Versions.parse(object.version())));
  }

  /** Versions have gone backwards, as when etcd is restored: nothing cached can be trusted. */
  public void distrustAll() {
    caches.require(Map.of());
  }

  private List<Reflector> feeds(ResourceType type, Key key) {
    return caches.feedsOf(type).filter(feed -> feed.scope().covers(key)).toList();
  }
}
