package dev.ballast.runtime.cache;

import dev.ballast.runtime.cache.Trouble.Cause;
import dev.ballast.runtime.wire.Scope;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import okhttp3.Call;
import org.jspecify.annotations.Nullable;

/**
 * What other threads ask of a reflector, and what they may know of it. Requests are cancelled,
 * never interrupted: an interrupt would close the connection that all watches share.
 */
final class ReflectorState {
  /** How long the watch gets to reach a required version before a list takes over. */
  static final Duration CATCH_UP = Duration.ofSeconds(1);

  /** One list, or one watch. */
  static final class Step {
    private final boolean list;
    private final int listsAsked;
    private @Nullable Call call;
    private boolean cancelled;

    private Step(boolean list, int listsAsked) {
      this.list = list;
      this.listsAsked = listsAsked;
    }

    boolean isList() {
      return list;
    }

    synchronized void started(Call call) {
      this.call = call;
      if (cancelled) {
        call.cancel();
      }
    }

    synchronized boolean isCancelled() {
      return cancelled;
    }

    private synchronized void cancel() {
      cancelled = true;
      if (call != null) {
        call.cancel();
      }
    }
  }

  private final Trouble filling;
  private final LongSupplier watched;
  private final Runnable onUsable;

  private Step step = new Step(true, 0);
  private int listsAsked = 1;
  private int listsDone;
  private int listRequired = 1;
  private long versionRequired;
  private long versionDeadline;
  private @Nullable Trouble trouble;
  private boolean closed;
  private volatile boolean usable;

  ReflectorState(Scope scope, LongSupplier watched, Runnable onUsable) {
    this.filling = Trouble.filling(scope);
    this.watched = watched;
    this.onUsable = onUsable;
  }

  /** Whether controllers may act on the store. A watch that is down for now does not stop them. */
  boolean isUsable() {
    return usable;
  }

  synchronized Optional<Trouble> trouble() {
    return Optional.ofNullable(trouble == null && !usable ? filling : trouble);
  }

  /** Makes the store unusable until a list that begins after this call. */
  synchronized void requireList() {
    listAgain();
    listRequired = listsAsked;
    versionRequired = 0;
    usable = false;
  }

  /** Makes the store unusable until it is complete up to {@code version}. */
  synchronized void requireVersion(long version) {
    if (version > watched.getAsLong()) {
      versionRequired = Math.max(versionRequired, version);
      versionDeadline = System.nanoTime() + CATCH_UP.toNanos();
      usable = false;
    }
  }

  synchronized void listAgain() {
    listsAsked++;
    cancelRequest();
  }

  synchronized void cancelRequest() {
    step.cancel();
  }

  synchronized void check(long now) {
    if (versionRequired > 0 && now - versionDeadline > 0) {
      requireList();
    }
  }

  synchronized void close() {
    closed = true;
    cancelRequest();
    notifyAll();
  }

  synchronized boolean isClosed() {
    return closed;
  }

  synchronized boolean isWatching() {
    return listsDone == listsAsked;
  }

  synchronized Step nextStep() {
    step = new Step(listsDone < listsAsked, listsAsked);
    if (closed) {
      step.cancel();
    }
    return step;
  }

  void listed(Step list) {
    synchronized (this) {
      listsDone = list.listsAsked;
      // The permission to list says nothing about that to watch.
      trouble = isForbidden() ? trouble : null;
    }
    advanced();
  }

  void watching() {
    synchronized (this) {
      trouble = null;
    }
    advanced();
  }

  private boolean isForbidden() {
    return trouble != null && trouble.cause() == Cause.FORBIDDEN;
  }

  /** Notes a failure, and returns whether it is of a new kind. */
  synchronized boolean troubled(Trouble now) {
    boolean news = trouble == null || trouble.cause() != now.cause();
    trouble = now;
    if (now.cause() == Cause.NO_SUCH_KIND) {
      listRequired = listsAsked;
    }
    usable = usable && now.cause() == Cause.FAILING;
    return news;
  }

  /** The store has moved on. */
  void advanced() {
    synchronized (this) {
      notifyAll();
      if (usable
          || isForbidden()
          || listsDone < listRequired
          || watched.getAsLong() < versionRequired) {
        return;
      }
      versionRequired = 0;
      usable = true;
    }
    onUsable.run();
  }

  synchronized void pause(Duration length) {
    await(length, () -> false);
  }

  /** Waits for {@code done}, which is tested whenever the store moves on. */
  synchronized void await(Duration limit, BooleanSupplier done) {
    long end = System.nanoTime() + limit.toNanos();
    try {
      while (!closed && !done.getAsBoolean() && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
