package dev.ballast.runtime;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.runtime.metrics.QueueMetrics;
import dev.ballast.runtime.metrics.QueueMetrics.Outcome;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.queue.KeyQueue.Turn;
import dev.ballast.runtime.queue.TimeSlice;
import dev.ballast.runtime.wire.ServerHealth;
import dev.ballast.runtime.wire.TermCalls;
import dev.ballast.runtime.write.Pacer;
import dev.ballast.runtime.write.TermEndedException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands one queue's keys to its reconciler, each on a thread of its own, for one term. */
final class ReconcileLoop<T> {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcileLoop.class);

  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();
  private final Map<Key, List<AdmissionRule>> refusedBy = new ConcurrentHashMap<>();
  private final String name;
  private final BlockingKeyQueue queue;
  private final Pacer pacer;
  private final Reconciler<T> reconciler;
  private final Function<Key, Optional<T>> lookUp;
  private final InstantSource clock;
  private final ServerHealth server;
  private final QueueMetrics.Series metrics;
  private final Consumer<ApiException> onRefusal;
  private final FailureLog failures;
  private volatile boolean closed;

  ReconcileLoop(
      String controller,
      LoopQueue queue,
      Function<Key, Optional<T>> lookUp,
      Reconciler<T> reconciler,
      SharedServices shared,
      Consumer<ApiException> onRefusal) {
    this.name = controller;
    this.queue = queue.keys();
    this.pacer = queue.pacer();
    this.lookUp = lookUp;
    this.reconciler = reconciler;
    this.clock = shared.clock();
    this.server = shared.identities().serverHealth();
    this.onRefusal = onRefusal;
    this.failures = new FailureLog(controller);
    this.metrics = shared.queueMetrics().of(controller, queue.name(), queue.keys());
  }

  /** Reconciles whenever {@code open} holds, until the queue is closed. */
  void start(ThreadFactory threads, BooleanSupplier open) {
    threads.newThread(() -> dispatch(threads, open)).start();
  }

  private void dispatch(ThreadFactory threads, BooleanSupplier open) {
    var slice = new TimeSlice();
    try {
      for (var turn = queue.take(open); turn.isPresent(); turn = queue.take(open)) {
        Turn next = turn.get();
        Thread worker = threads.newThread(() -> work(next));
        workers.add(worker);
        worker.start();
        if (queue.depth() > 0) {
          slice.giveWayIfSpent();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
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
    refusedBy.remove(key);
    try {
      return reconcile(key);
    } catch (ApiException e) {
      return refused(key, e);
    } catch (TermEndedException _) {
      queue.failedTransiently(key, Duration.ZERO);
    } catch (Throwable e) { // A module's bug, even an Error, stops nothing else.
      queue.failed(key, Duration.ZERO);
      if (!closed) {
        failures.crashed(key, e);
      }
    }
    return Outcome.ERROR;
  }

  private Outcome reconcile(Key key) {
    Optional<T> object = lookUp.apply(key);
    if (object.isEmpty()) {
      pacer.settled(key);
      reconciler.forget(key);
    } else if (reconciler.reconcile(object.get()) instanceof Result.Again again) {
      if (again.equals(Result.retry())) {
        queue.failed(key, Duration.ZERO);
        return Outcome.RETRY;
      }
      queue.addAfter(key, Duration.between(clock.instant(), again.time()));
    }
    queue.done(key);
    return Outcome.DONE;
  }

  private Outcome refused(Key key, ApiException refusal) {
    List<AdmissionRule> rules = AdmissionRule.behind(refusal);
    if (!rules.isEmpty()) {
      refusedBy.put(key, rules);
    }
    Duration retryAfter = refusal.retryAfter().orElse(Duration.ZERO);
    if (refusal.isTransient() || refusal.isConflict()) {
      queue.failedTransiently(key, retryAfter, server.patience(refusal));
    } else {
      queue.failed(key, retryAfter);
    }
    if (refusal.isConflict() || (refusal.isNotFound() && lookUp.apply(key).isEmpty())) {
      LOG.debug("{} had an old view of {}: {}", name, key, refusal.getMessage());
      return Outcome.CONFLICT;
    }
    failures.refused(key, refusal);
    onRefusal.accept(refusal);
    return Outcome.ERROR;
  }

  /** Ends the back-off of those {@code keys} that this kind of rule has refused. */
  void retryRefusedBy(AdmissionRule rule, Predicate<Key> keys) {
    if (!refusedBy.isEmpty()) {
      queue.retry(key -> refusedBy.getOrDefault(key, List.of()).contains(rule) && keys.test(key));
    }
  }

  boolean isIdle() {
    return workers.isEmpty();
  }

  /** Stops the reconciler in the background, since it is a module's code and may hang. */
  void close(TermCalls calls) {
    closed = true;
    metrics.close();
    Thread.ofVirtual().name(name + " stop").start(() -> stop(calls));
  }

  private void stop(TermCalls calls) {
    try {
      reconciler.stop();
    } catch (Throwable e) {
      LOG.error("{} failed to stop", name, e);
    }
    Stragglers.end(workers, calls);
  }
}
