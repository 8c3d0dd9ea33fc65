package dev.ballast.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.withSettings;

import dev.ballast.api.Controller;
import dev.ballast.api.Events;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Loops;
import dev.ballast.api.Memory;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.SteadyClock;
import dev.ballast.api.Term;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.queue.WorkQueue;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a whole controller on a {@link FakeStore}, one reconcile at a time in a seeded order. Only
 * its own triggers and timers wake it, so a missing trigger shows as a failure to settle.
 */
public final class Simulation {
  private static final Metrics METRICS =
      mock(Metrics.class, withSettings().stubOnly().defaultAnswer(RETURNS_DEEP_STUBS));

  private record Task(Function<Key, Result> loop, Key key) {}

  public final FakeStore store = new FakeStore();
  public final FakeWrites writes = new FakeWrites(store);
  public final Map<String, String> flags = new HashMap<>();
  public final List<String> events = Collections.synchronizedList(new ArrayList<>());

  /** How far the machine's clock has been set forward. */
  public Duration clockError = Duration.ZERO;

  private final Controller<?> controller;
  private final Random order;
  private final List<Task> queue = Collections.synchronizedList(new ArrayList<>());
  private final Map<Task, Instant> timers = new LinkedHashMap<>();
  private Instant now = Instant.EPOCH;

  public Simulation(Controller<?> controller, long seed) {
    this.controller = controller;
    this.order = new Random(seed);
  }

  /** Starts a new term, with nothing remembered. */
  public void restart() {
    store.dropListeners();
    queue.clear();
    timers.clear();
    wire(controller);
  }

  private <T> void wire(Controller<T> declared) {
    var reconciler = new AtomicReference<Reconciler<T>>();
    WorkQueue own = loop(declared.kind(), reconciler::get);
    Map<String, Object> parts =
        Map.of(
            "caches",
            store,
            "queue",
            own,
            "metrics",
            METRICS,
            "clock",
            (InstantSource) () -> now.plus(clockError),
            "steadyClock",
            (SteadyClock) () -> Duration.between(Instant.EPOCH, now),
            "writer",
            proxy(Writer.class, writes),
            "reader",
            proxy(Reader.class, (_, _, it) -> store.of((Kind<?>) it[0]).get((Key) it[1])),
            "events",
            proxy(Events.class, (_, _, it) -> events.add(it[2] + ": " + it[3])),
            "loops",
            proxy(Loops.class, (_, _, it) -> further(it[1], it[2])),
            "flags",
            proxy(Flags.class, (_, _, it) -> valueOf((Flag<?>) it[0])));
    reconciler.set(
        declared.wire(
            proxy(
                Term.class,
                (_, method, it) ->
                    method.getName().equals("memory")
                        ? memory((Supplier<?>) it[1])
                        : parts.get(method.getName()))));
  }

  private Object valueOf(Flag<?> flag) {
    return flag.parser().apply(flags.getOrDefault(flag.name(), flag.fallback()));
  }

  private static <V> Memory<V> memory(Supplier<V> initial) {
    Map<String, V> byUid = new ConcurrentHashMap<>();
    return object -> byUid.computeIfAbsent(object.uid(), _ -> initial.get());
  }

  @SuppressWarnings("unchecked")
  private WorkQueue further(Object kind, Object reconciler) {
    return loop(Optional.of((Kind<Object>) kind), () -> (Reconciler<Object>) reconciler);
  }

  @SuppressWarnings("unchecked")
  private <T> WorkQueue loop(Optional<Kind<T>> kind, Supplier<Reconciler<T>> reconciler) {
    Function<Key, Result> loop =
        key -> {
          Optional<T> object =
              kind.isPresent() ? store.of(kind.get()).get(key) : Optional.of((T) key);
          if (object.isEmpty()) {
            reconciler.get().forget(key);
          }
          return object.map(reconciler.get()::reconcile).orElse(Result.done());
        };
    kind.ifPresent(it ->
        store.of(it).onChange(change -> add(new Task(loop, it.metadata(change.latest()).key()))));
    return proxy(WorkQueue.class, (_, _, it) -> add(new Task(loop, (Key) it[0])));
  }

  private boolean add(Task task) {
    return !queue.contains(task) && queue.add(task);
  }

  private static <I> I proxy(Class<I> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** Makes one reconcile, and says whether there was one to make. A failed one waits a second. */
  public boolean step() {
    store.deliver();
    if (queue.isEmpty()) {
      return false;
    }
    Task task = queue.remove(order.nextInt(queue.size()));
    timers.remove(task);
    try {
      if (task.loop.apply(task.key) instanceof Result.Again(Instant time)) {
        timers.put(task, time);
      }
    } catch (ApiException _) {
      timers.put(task, now.plusSeconds(1));
    }
    return true;
  }

  public void settle() {
    for (int turns = 0; step(); turns++) {
      assertThat(turns).as("reconciles without settling").isLessThan(5_000);
    }
  }

  public void advance(Duration time) {
    now = now.plus(time);
    timers.forEach((task, due) -> {
      if (!due.isAfter(now)) {
        add(task);
      }
    });
  }
}
