package dev.ballast.runtime.cache;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Payload;
import java.time.Duration;
import java.util.List;

/** Carries the outcome of a write into every cache that covers its object. */
public final class WriteThrough {
  /** A healthy watch brings a write in less time than this, which spares a request. */
  private static final Duration WATCH_LAG = Duration.ofMillis(100);

  private final SharedCaches caches;

  public WriteThrough(SharedCaches caches) {
    this.caches = caches;
  }

  /** The format to ask a reply in, so that the caches can use it as well as the caller. */
  public Format replyFormat(ResourceType type, Key key, Format wanted) {
    return wanted != Format.METADATA
        ? wanted
        : reflectors(type, key).stream()
            .filter(reflector -> reflector.scope().type().equals(type))
            .map(Reflector::format)
            .filter(format -> format != Format.METADATA)
            .findFirst()
            .orElse(wanted);
  }

  /** The newest version that a watch has shown. Any later create must get a higher one. */
  public long newestVersion(ResourceType type, Key key) {
    return reflectors(type, key).stream()
        .mapToLong(reflector -> reflector.timeline().watched())
        .max()
        .orElse(0);
  }

  /** The server holds {@code reply}, which was asked for in {@code format}. */
  public void written(ResourceType type, Payload reply, Metadata metadata, Format format) {
    for (Reflector reflector : reflectors(type, metadata.key())) {
      Format needed = reflector.format();
      if (!reflector.scope().selector().matches(metadata.labels())) {
        reflector.timeline().left(metadata);
      } else if (!reflector.scope().fields().isEmpty()) {
        fetch(reflector, metadata);
      } else if (needed.isContainedIn(format)
          && (needed == Format.METADATA || reflector.scope().type().equals(type))) {
        reflector.timeline().written(reflector.decode(reply, metadata, format));
      } else {
        long version = Versions.parse(metadata.version());
        reflector.timeline().expect(version);
        reflector.state().await(WATCH_LAG, () -> reflector.timeline().watched() >= version);
        if (reflector.timeline().watched() < version) {
          fetch(reflector, metadata);
        }
      }
    }
  }

  /** Gets the one object, since the reply is of no use to this cache. */
  private static void fetch(Reflector reflector, Metadata written) {
    try {
      reflector
          .fetch(written.key())
          .ifPresentOrElse(reflector.timeline()::written, () -> reflector.timeline().left(written));
    } catch (ApiException _) {
      reflector.state().requireVersion(Versions.parse(written.version()));
    }
  }

  /** The object has left the server. */
  public void deleted(ResourceType type, Metadata object) {
    reflectors(type, object.key()).forEach(reflector -> reflector.timeline().deleted(object));
  }

  /** The object has probably changed in a way that only its watch can tell. */
  public void suspect(ResourceType type, Key key) {
    reflectors(type, key).forEach(reflector -> reflector.stalls().suspect());
  }

  /** The object has this version now, though we have no copy of it. */
  public void expect(ResourceType type, Metadata object) {
    reflectors(type, object.key()).stream()
        .filter(reflector ->
            reflector.scope().selector().requirements().isEmpty()
                && reflector.scope().fields().isEmpty())
        .forEach(reflector -> reflector.timeline().expect(Versions.parse(object.version())));
  }

  /** Versions have gone backwards, as when etcd is restored: nothing cached can be trusted. */
  public void distrustAll() {
    caches.distrustAll();
  }

  private List<Reflector> reflectors(ResourceType type, Key key) {
    return caches.reflectorsOf(type).filter(reflector -> reflector.scope().covers(key)).toList();
  }
}
