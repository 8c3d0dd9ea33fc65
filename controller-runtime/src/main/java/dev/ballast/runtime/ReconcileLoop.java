package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.runtime.metrics.QueueMetrics;
import dev.ballast.runtime.metrics.QueueMetrics.Outcome;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.queue.KeyQueue.Turn;
import dev.ballast.runtime.write.TermEndedException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands one controller's keys to its reconciler, each on a thread of its own, for one term. */
final class ReconcileLoop<T> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcileLoop.class);

  /**
   * A failing server is asked again soon: breakers make that cheap, and its cure sends no event.
   */
  private static final Duration LONGEST_TRANSIENT_WAIT = Duration.ofSeconds(3);

  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();
  private final String name;
  private final ControllerTerm term;
  private final BlockingKeyQueue queue;
  private final Reconciler<T> reconciler;
  private final Function<Key, Optional<T>> lookUp;
  private final QueueMetrics.Series metrics;
  private final Consumer<ApiException> onRefusal;
  private final FailureLog failures;

  /** Wires the reconciler, and throws whatever that does. */
  ReconcileLoop(
      Controller<T> controller,
      ControllerTerm term,
      QueueMetrics queueMetrics,
      Consumer<ApiException> onRefusal) {
    this.name = controller.name();
    this.term = term;
    this.queue = term.queue();
    this.onRefusal = onRefusal;
    this.failures = new FailureLog(name);
    this.lookUp = lookUp(controller, term);
    this.reconciler = Finalizing.ifDeclared(controller, controller.wire(term), term.writer());
    this.metrics = queueMetrics.of(name, controller.queueName(), queue);
  }

  @SuppressWarnings("unchecked") // A controller without a kind is a Controller<Key>.
  private static <T> Function<Key, Optional<T>> lookUp(
      Controller<T> controller, ControllerTerm term) {
    Optional<Cache<T>> cache = controller.kind().map(term.caches()::of);
    return cache.isPresent() ? cache.get()::get : key -> Optional.of((T) key);
  }

  /** Reconciles whenever {@code open} holds, until the queue is closed. */
  void start(ThreadFactory threads, BooleanSupplier open) {
    Thread.ofVirtual()
        .name(name)
        .start(() -> {
          try {
            for (var turn = queue.take(open); turn.isPresent(); turn = queue.take(open)) {
              Turn next = turn.get();
              Thread worker = threads.newThread(() -> work(next));
              workers.add(worker);
              worker.start();
            }
          } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private void work(Turn turn) {
    long began = System.nanoTime();
    try {
      Outcome outcome = attempt(turn.key());
      metrics.reconciled(turn.waited(), Duration.ofNanos(System.nanoTime() - began), outcome);
    } finally {
      workers.remove(Thread.currentThread());
    }
  }

  private Outcome attempt(Key key) {
    try {
      reconcile(key);
      queue.done(key);
      return Outcome.DONE;
    } catch (ApiException e) {
      Duration least = e.retryAfter().orElse(Duration.ZERO);
      queue.failed(
          key, least, e.isTransient() || e.isConflict() ? LONGEST_TRANSIENT_WAIT : NO_LIMIT);
      if (e.isConflict() || (e.isNotFound() && lookUp.apply(key).isEmpty())) {
        LOG.debug("{} had an old view of {}: {}", name, key, e.getMessage());
        return Outcome.CONFLICT;
      }
      failures.refused(key, e);
      onRefusal.accept(e);
    } catch (TermEndedException _) {
      queue.failed(key, Duration.ZERO, LONGEST_TRANSIENT_WAIT);
    } catch (Throwable e) { // A module's bug, even an Error, stops nothing else.
      queue.failed(key, Duration.ZERO, NO_LIMIT);
      if (!term.ended().get()) {
        failures.crashed(key, e);
      }
    }
    return Outcome.ERROR;
  }

  private void reconcile(Key key) {
    Optional<T> object = lookUp.apply(key);
    if (object.isEmpty()) {
      term.pacer().settled(key);
      reconciler.forget(key);
    } else if (reconciler.reconcile(object.get()) instanceof Result.Again(Instant time)) {
      queue.addAfter(key, Duration.between(term.clock().instant(), time));
    }
  }

  boolean isIdle() {
    return workers.isEmpty();
  }

  /** Stops the reconciler in the background, since it is a module's code and may hang. */
  @Override
  public void close() {
    metrics.close();
    Thread.ofVirtual().name(name + " stop").start(this::stop);
  }

  private void stop() {
    try {
      reconciler.stop();
    } catch (Throwable e) {
      LOG.error("{} failed to stop", name, e);
    }
    Stragglers.interruptOnceIdle(workers);
  }
}
