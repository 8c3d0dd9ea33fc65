package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.Flags;
import dev.ballast.api.Loops;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.runtime.cache.TermCaches;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.wire.TermCalls;
import dev.ballast.runtime.write.StatusPacing;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The loops of one controller in one term: its own, and those that it adds while it is wired. */
final class TermLoops implements Loops, StatusPacing, AutoCloseable {
  private final Controller<?> controller;
  private final Flags flags;
  private final TermCaches caches;
  private final TermCalls calls;
  private final SharedServices shared;
  private final Consumer<ApiException> onRefusal;
  private final LoopQueue ownQueue;
  private final List<LoopQueue> queues = new CopyOnWriteArrayList<>();
  private final List<ReconcileLoop<?>> loops = new CopyOnWriteArrayList<>();
  private final Set<ReconcileLoop<?>> periodic = new HashSet<>();
  private final Map<ResourceType, StatusPacing> pacing = new ConcurrentHashMap<>();
  private boolean wired;
  private boolean started;
  private boolean closed;
  private volatile boolean running;

  TermLoops(
      Controller<?> controller,
      Flags flags,
      TermCaches caches,
      TermCalls calls,
      SharedServices shared,
      Consumer<ApiException> onRefusal) {
    this.controller = controller;
    this.flags = flags;
    this.caches = caches;
    this.calls = calls;
    this.shared = shared;
    this.onRefusal = onRefusal;
    this.ownQueue = newQueue(controller.queueName());
  }

  BlockingKeyQueue ownQueue() {
    return ownQueue.keys();
  }

  /** Adds the controller's own loop, which ends its wiring. */
  @SuppressWarnings("unchecked") // A controller without a kind is a Controller<Key>.
  synchronized <T> void addOwn(Controller<T> declared, Reconciler<T> reconciler) {
    Triggers triggers = triggers(ownQueue);
    declared
        .kind()
        .ifPresentOrElse(
            kind -> {
              add(ownQueue, kind, reconciler);
              declared
                  .owned()
                  .forEach(owned -> triggers.ownersOf(owned, kind.type(), declared.folding()));
            },
            () -> add(ownQueue, key -> Optional.of((T) key), reconciler));
    declared.mapped().forEach(mapped -> triggers.mapped(mapped, declared.folding()));
    wired = true;
  }

  @Override
  public synchronized <T> WorkQueue of(String name, Kind<T> kind, Reconciler<T> reconciler) {
    if (!controller.watched().contains(kind)) {
      throw new IllegalArgumentException(
          controller.name() + " must declare that it watches " + kind.type() + " to loop over it");
    }
    LoopQueue queue = newQueue(name);
    add(queue, kind, reconciler);
    return queue.keys();
  }

  @Override
  public synchronized WorkQueue keyed(String name, Reconciler<Key> reconciler) {
    LoopQueue queue = newQueue(name);
    add(queue, Optional::of, reconciler);
    return queue.keys();
  }

  @Override
  public synchronized void every(String name, Duration period, Runnable pass) {
    if (!period.isPositive()) {
      throw new IllegalArgumentException("the period of " + name + " must be positive");
    }
    LoopQueue queue = newQueue(name);
    periodic.add(
        add(
            queue,
            Optional::of,
            key -> {
              queue.keys().addAfter(key, period);
              pass.run();
              return Result.done();
            }));
    queue.keys().add(Key.of(name));
  }

  private LoopQueue newQueue(String name) {
    requireWiring();
    LoopQueue queue = LoopQueue.of(name, controller, flags, shared);
    queues.add(queue);
    return queue;
  }

  private <T> void add(LoopQueue queue, Kind<T> kind, Reconciler<T> reconciler) {
    add(queue, caches.of(kind)::get, reconciler);
    triggers(queue).objectsOf(kind);
    pacing.put(
        kind.type(),
        StatusPacing.of(kind.type(), queue.pacer(), queue.keys(), shared.writeMetrics()));
  }

  private <T> ReconcileLoop<T> add(
      LoopQueue queue, Function<Key, Optional<T>> lookUp, Reconciler<T> reconciler) {
    requireWiring();
    var loop = new ReconcileLoop<>(controller.name(), queue, lookUp, reconciler, shared, onRefusal);
    loops.add(loop);
    return loop;
  }

  private void requireWiring() {
    if (wired || closed) {
      throw new IllegalStateException("loops can be added only while a controller is wired");
    }
  }

  private Triggers triggers(LoopQueue queue) {
    return new Triggers(caches, queue.keys(), () -> running);
  }

  /**
   * Reconciles whenever {@code open} holds. Only periodic passes, which must see an outage, go on
   * {@code inDoubt}.
   */
  synchronized void start(ThreadFactory workers, BooleanSupplier open, BooleanSupplier inDoubt) {
    if (started) {
      return;
    }
    started = true;
    // Nothing preempts a virtual thread, so only the system's own can promise a period.
    ThreadFactory punctual = Thread.ofPlatform().daemon().name(controller.name()).factory();
    BooleanSupplier noted =
        () -> {
          boolean mayReconcile = open.getAsBoolean();
          if (mayReconcile) {
            running = true;
          }
          return mayReconcile;
        };
    for (ReconcileLoop<?> loop : loops) {
      if (periodic.contains(loop)) {
        loop.start(punctual, noted);
      } else {
        loop.start(workers, () -> noted.getAsBoolean() && !inDoubt.getAsBoolean());
      }
    }
  }

  @Override
  public boolean admits(ResourceType type, Key key, Pace pace) {
    return pacing.getOrDefault(type, StatusPacing.NONE).admits(type, key, pace);
  }

  @Override
  public void settled(ResourceType type, Key key) {
    pacing.getOrDefault(type, StatusPacing.NONE).settled(type, key);
  }

  void recheck() {
    queues.forEach(queue -> queue.keys().recheck());
  }

  void retry(Predicate<Key> keys) {
    queues.forEach(queue -> queue.keys().retry(keys));
  }

  void retryRefusedBy(AdmissionRule rule, Predicate<Key> keys) {
    loops.forEach(loop -> loop.retryRefusedBy(rule, keys));
  }

  /** Starts no more reconciles, but lets those under way finish. */
  void drain() {
    queues.forEach(queue -> queue.keys().close());
  }

  boolean hasNothingDue() {
    return queues.stream().allMatch(queue -> queue.keys().isIdle());
  }

  boolean isIdle() {
    return loops.stream().allMatch(ReconcileLoop::isIdle);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      queues.forEach(LoopQueue::close);
      loops.forEach(loop -> loop.close(calls));
    }
  }
}
