package dev.ballast.runtime.cache;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The caches that one controller uses in one term. Closing leaves nothing of it in any of them. */
public final class TermCaches implements Caches, AutoCloseable {
  private final SharedCaches shared;
  private final List<Kind<?>> declared;
  private final Mailbox mailbox;
  private final Map<Kind<?>, CacheView<?>> views = new HashMap<>();
  private boolean closed;

  public TermCaches(SharedCaches shared, String controller, List<Kind<?>> declared) {
    this.shared = shared;
    this.declared = declared;
    this.mailbox = new Mailbox(controller);
  }

  @Override
  public <T> Cache<T> of(Kind<T> kind) {
    return view(kind);
  }

  /** As {@link CacheHold#follow}, until the term ends. */
  public void follow(Kind<?> kind, BiConsumer<@Nullable Metadata, @Nullable Metadata> listener) {
    view(kind).follow(listener);
  }

  /** Whether the listeners have heard of every change. */
  public boolean isIdle() {
    return mailbox.isIdle();
  }

  /** Whether the cache of {@code kind} has this very object, and not just its name. */
  public boolean has(Kind<?> kind, Metadata object) {
    Entry entry = view(kind).hold().get(object.key());
    return entry != null && entry.metadata().uid().equals(object.uid());
  }

  @SuppressWarnings("unchecked") // Each view is stored under its own kind.
  private synchronized <T> CacheView<T> view(Kind<T> kind) {
    if (closed && !views.containsKey(kind)) {
      throw new IllegalStateException("the term has ended");
    }
    return (CacheView<T>)
        views.computeIfAbsent(kind, _ -> new CacheView<>(shared.hold(kind), mailbox));
  }

  @Override
  public synchronized void release(Kind<?> kind) {
    CacheView<?> view = closed || declared.contains(kind) ? null : views.remove(kind);
    if (view != null) {
      view.close();
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      mailbox.close();
      views.values().forEach(CacheView::close);
    }
  }
}
