package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.runtime.cache.CacheHold;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One controller at work for one term: its triggers, queue and reconciler, begun and ended
 * together.
 */
final class ControllerRun implements AutoCloseable {
  private final ControllerTerm term;
  private final ReconcileLoop<?> reconciling;
  private final Triggers triggers;
  private boolean started;
  private volatile boolean running;

  ControllerRun(
      Controller<?> controller,
      ControllerTerm term,
      Map<Kind<?>, CacheHold<?>> holds,
      SharedServices shared,
      Consumer<ApiException> onRefusal) {
    this.term = term;
    try {
      reconciling = new ReconcileLoop<>(controller, term, shared.queueMetrics(), onRefusal);
    } catch (RuntimeException | Error e) {
      term.close();
      throw e;
    }
    triggers = new Triggers(controller, holds, term.queue(), () -> running);
  }

  /** Reconciles whenever {@code open} holds. */
  void run(ThreadFactory workers, BooleanSupplier open) {
    if (!started) {
      started = true;
      reconciling.start(
          workers,
          () -> {
            boolean mayReconcile = open.getAsBoolean();
            running = running || mayReconcile;
            return mayReconcile;
          });
    }
  }

  void recheck() {
    term.queue().recheck();
  }

  void retry(Predicate<Key> keys) {
    term.queue().retry(keys);
  }

  void sendEvents(boolean all) {
    term.events().send(all);
  }

  /** Starts no more reconciles, but lets those under way finish. */
  void drain() {
    term.queue().close();
  }

  /** Sends what events are left, and returns whether nothing is under way. */
  boolean flush() {
    sendEvents(true);
    return reconciling.isIdle() && term.events().isIdle();
  }

  @Override
  public void close() {
    triggers.close();
    term.close();
    reconciling.close();
  }
}
