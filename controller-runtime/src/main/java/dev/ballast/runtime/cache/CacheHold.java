package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps a shared cache open until it is closed. */
public final class CacheHold<T> implements AutoCloseable {
  private final Kind<T> kind;
  private final List<Reflector> feeds;
  private final Runnable release;

  CacheHold(Kind<T> kind, List<Reflector> feeds, Runnable release) {
    this.kind = kind;
    this.feeds = feeds;
    this.release = release;
  }

  /** Whether controllers may act on it. */
  public boolean isUsable() {
    for (Reflector feed : feeds) {
      if (!feed.control().isUsable()) {
        return false;
      }
    }
    return true;
  }

  public Optional<Trouble> trouble() {
    for (Reflector feed : feeds) {
      Optional<Trouble> trouble = feed.control().trouble();
      if (trouble.isPresent()) {
        return trouble;
      }
    }
    return Optional.empty();
  }

  /**
   * Tells {@code listener} of each object's metadata, and then of every change, until the result is
   * run. It is called while the cache is locked, so this is for the runtime's own quick triggers.
   */
  public Runnable follow(BiConsumer<@Nullable Metadata, @Nullable Metadata> listener) {
    return subscribe((before, after) ->
        listener.accept(
            before == null ? null : before.metadata(), after == null ? null : after.metadata()));
  }

  Runnable subscribe(Store.Subscriber subscriber) {
    feeds.forEach(feed -> feed.store().subscribe(subscriber));
    return () -> feeds.forEach(feed -> feed.store().unsubscribe(subscriber));
  }

  List<Reflector> feeds() {
    return feeds;
  }

  @SuppressWarnings("unchecked") // The feeds hold this kind's form, or one that has its metadata.
  T valueOf(Entry entry) {
    return (T) (kind.form() instanceof Form.MetadataOnly ? entry.metadata() : entry.value());
  }

  @Override
  public void close() {
    release.run();
  }
}
