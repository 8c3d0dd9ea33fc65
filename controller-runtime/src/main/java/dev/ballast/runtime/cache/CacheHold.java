package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps a shared cache open until it is closed. */
public final class CacheHold<T> implements AutoCloseable {
  private final Form<?> form;
  private final List<Reflector> reflectors;
  private final Runnable release;

  CacheHold(Form<?> form, List<Reflector> reflectors, Runnable release) {
    this.form = form;
    this.reflectors = reflectors;
    this.release = release;
  }

  /** Whether controllers may act on it. */
  public boolean isUsable() {
    for (Reflector reflector : reflectors) {
      if (!reflector.state().isUsable() || reflector.store().isFilling(form)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the server has been out of reach, and has yet to confirm what this holds. */
  public boolean isInDoubt() {
    for (Reflector reflector : reflectors) {
      if (reflector.isInDoubt()) {
        return true;
      }
    }
    return false;
  }

  public Optional<Trouble> trouble() {
    for (Reflector reflector : reflectors) {
      Optional<Trouble> trouble = reflector.state().trouble();
      if (trouble.isPresent()) {
        return trouble;
      }
      if (reflector.store().isFilling(form)) {
        return Optional.of(Trouble.filling(reflector.scope()));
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

  /** Tells {@code listener} of the changes that show in this form, until the result is run. */
  Runnable subscribe(Store.Subscriber listener) {
    Store.Subscriber subscriber =
        (before, after) -> {
          Entry was = shown(before);
          Entry is = shown(after);
          // An entry that has only gained another form has not changed.
          if ((was != null || is != null)
              && (was == null || is == null || !isSameVersion(was, is))) {
            listener.changed(was, is);
          }
        };
    reflectors.forEach(reflector -> reflector.store().subscribe(subscriber));
    return () -> reflectors.forEach(reflector -> reflector.store().unsubscribe(subscriber));
  }

  private static boolean isSameVersion(Entry one, Entry other) {
    return one.metadata().version().equals(other.metadata().version())
        && one.version() != Versions.UNORDERED;
  }

  /** {@code entry}, unless it cannot be shown in this form. */
  @Nullable Entry shown(@Nullable Entry entry) {
    return entry != null && entry.has(form) ? entry : null;
  }

  /** The entry with this key, if it can be shown in this form. */
  @Nullable Entry get(Key key) {
    for (Reflector reflector : reflectors) {
      Entry entry = reflector.store().get(key);
      if (entry != null) {
        return shown(entry);
      }
    }
    return null;
  }

  List<Reflector> reflectors() {
    return reflectors;
  }

  @SuppressWarnings("unchecked") // The form is that of a Kind<T>.
  T valueOf(Entry entry) {
    return (T) entry.value(form);
  }

  @Override
  public void close() {
    release.run();
  }
}
