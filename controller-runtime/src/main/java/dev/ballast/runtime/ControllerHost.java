package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.Flags;
import dev.ballast.api.Permission;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.cache.SharedCaches;
import dev.ballast.runtime.cache.TermCaches;
import dev.ballast.runtime.cache.WriteThrough;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.metrics.QueueMetrics;
import dev.ballast.runtime.metrics.WriteMetrics;
import dev.ballast.runtime.wire.CachedDiscovery;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Transport;
import dev.ballast.runtime.write.Fence;
import dev.ballast.runtime.write.InFlight;
import dev.ballast.runtime.write.Lanes;
import dev.ballast.runtime.write.RepeatableCreates;
import dev.ballast.runtime.write.StatusRateLimiter;
import dev.ballast.runtime.write.WriteInterceptor;
import dev.ballast.runtime.write.WritePath;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs controllers on shared caches and one write path. Add and start the controllers, then {@link
 * #lead}. Reconcilers, queues and pending writes last one term; only the caches survive it.
 */
public final class ControllerHost implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ControllerHost.class);
  private static final List<String> WATCH = List.of("list", "watch");

  /** How long a stop waits for things that are merely nice to have: last events, a level watch. */
  private static final Duration COURTESY = Duration.ofMillis(300);

  private final List<HostedController> controllers = new CopyOnWriteArrayList<>();
  private final InFlight inFlight = new InFlight();
  private final SharedServices shared;
  private final Runnable stopFollowingClock;
  private @Nullable Fence fence;
  private volatile boolean closed;

  public ControllerHost(
      Connection connection,
      HostSettings settings,
      PrometheusRegistry registry,
      InstantSource clock) {
    var time = ControllerClock.of(clock);
    stopFollowingClock = time.onAdvance(this::recheck);
    var identities = new Identities(connection, settings, registry);
    Transport manager = identities.manager();
    var caches = new SharedCaches(manager, settings.namespaces(), this::recheck);
    var lanes = new Lanes(this::retryIn);
    var writeMetrics = new WriteMetrics(registry);
    shared =
        new SharedServices(
            identities,
            caches,
            new WritePath(manager, new WriteThrough(caches), lanes, inFlight, writeMetrics),
            new RepeatableCreates(),
            new StatusRateLimiter(time.nanoTime()),
            new CachedDiscovery(manager, connection),
            new AdmissionRetries(
                caches, settings.namespaces().isEmpty(), time::nanoTime, this::retryRefusedBy),
            time,
            registry,
            new QueueMetrics(registry),
            writeMetrics);
    GaugeWithCallback.builder()
        .name("ballast_open_breakers")
        .help("Kinds of write, each in one namespace, that are held back after a run of failures.")
        .callback(series -> series.call(lanes.openBreakers()))
        .register(registry);
    GaugeWithCallback.builder()
        .name("ballast_watch_age_seconds")
        .help("Time since a resource's watch last delivered an event or a bookmark.")
        .labelNames("resource")
        .callback(series ->
            caches.watchAges().forEach((name, age) -> series.call(age.toMillis() / 1e3, name)))
        .register(registry);
    Thread.ofVirtual().name("ticker").start(this::tick);
  }

  /** What the manager's own identity needs in order to fill a controller's caches. */
  public static List<Permission> watchPermissions(Controller<?> controller) {
    Stream<Permission> declared =
        Stream.concat(
                controller.watched().stream().map(Kind::type),
                Stream.of(AdmissionRule.values()).map(AdmissionRule::type))
            .map(type -> new Permission(type.group(), type.plural(), WATCH));
    // Kinds that it opens at run time are known only by its permission to watch them.
    Stream<Permission> undeclared =
        controller.permissions().stream()
            .filter(rule -> rule.verbs().contains("watch"))
            .map(rule -> new Permission(rule.group(), rule.resource(), WATCH));
    return Stream.concat(declared, undeclared).distinct().toList();
  }

  /** Opens a controller's caches. {@code named}: it was selected by name, not by {@code *}. */
  public synchronized HostedController add(
      Controller<?> controller, boolean named, Flags flags, ServiceRegistry services) {
    var hosted = new HostedController(this, shared, controller, named, flags, services);
    controllers.add(hosted);
    return hosted;
  }

  /** See {@link SharedCaches#deferLists}. */
  public void deferLists(boolean deferring) {
    shared.caches().deferLists(deferring);
  }

  public List<HostedController> controllers() {
    return List.copyOf(controllers);
  }

  /** Whether it leads, and will do nothing until a watch delivers or a timer comes due. */
  public boolean isIdle() {
    return !shared.caches().isFilling()
        && shared.identities().areIdle()
        && shared.statusRate().isIdle()
        && controllers.stream().allMatch(HostedController::isIdle);
  }

  public List<SharedCaches.Contents> cached() {
    return shared.caches().contents();
  }

  public void intercept(WriteInterceptor interceptor) {
    shared.writePath().intercept(interceptor);
  }

  /**
   * Shows {@code consumer} each change that a watch of {@code type} delivers, until the result is
   * run.
   */
  public Runnable observe(ResourceType type, Consumer<Payload> consumer) {
    return shared.caches().observe(type, consumer);
  }

  /** Caches for the runtime's own use. Closing them ends what was opened. */
  public TermCaches caches(String user) {
    return new TermCaches(shared.caches(), user, List.of());
  }

  /**
   * Starts a term. Nothing is reconciled from a cache until it holds the last leader's writes: it
   * has reached the version that they left for it, or has been listed again. It returns at once,
   * since the caller has a Lease to renew.
   */
  public synchronized void lead(Fence lease, Optional<Map<String, Long>> predecessorVersions) {
    shared.caches().require(predecessorVersions.orElse(Map.of()));
    var wirings = begin(lease);
    Thread.ofVirtual().name("term").start(() -> runOnceWired(wirings));
  }

  /** Starts the only term of a process that takes part in no election. */
  public void leadAlone() {
    runOnceWired(begin(Fence.OPEN));
  }

  private synchronized Map<HostedController, CompletableFuture<?>> begin(Fence lease) {
    fence = lease;
    Map<HostedController, CompletableFuture<?>> wirings = new LinkedHashMap<>();
    controllers.forEach(controller -> wirings.put(controller, controller.wireInBackground(lease)));
    return wirings;
  }

  /** Every service is offered before anything reconciles, unless its controller is too slow. */
  private static void runOnceWired(Map<HostedController, CompletableFuture<?>> wirings) {
    CompletableFuture.allOf(wirings.values().toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, TermWiring.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    wirings.forEach((controller, wired) -> {
      if (!wired.isDone()) {
        LOG.warn(
            "{} is slow to start; the other controllers go ahead", controller.declaration().name());
      }
      var _ = wired.thenRun(controller::run);
    });
  }

  /**
   * Ends the term, and waits up to {@code grace} for the answers to its last writes.
   *
   * @return the versions for a successor; empty if a write may yet take effect
   */
  public synchronized Optional<Map<String, Long>> resign(Duration grace) {
    Duration courtesy = grace.compareTo(COURTESY) < 0 ? grace : COURTESY;
    List<ControllerTerm> terms = terms().toList();
    terms.forEach(term -> term.loops().drain());
    await(courtesy, () -> terms.stream().filter(term -> !term.flush()).toList().isEmpty());
    fence = null;
    controllers.forEach(HostedController::endTerm);
    try {
      if (!inFlight.awaitAnswers(grace)) {
        return Optional.empty();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
    await(courtesy, () -> shared.caches().versions().isPresent());
    // An empty map still says that every write was answered; the successor then lists.
    return shared.caches().versions().or(() -> Optional.of(Map.of()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    fence = null;
    controllers.forEach(HostedController::close);
    stopFollowingClock.run();
    shared.admissionRetries().close();
    shared.caches().close();
  }

  Optional<Fence> fence() {
    return Optional.ofNullable(fence);
  }

  boolean remove(HostedController controller) {
    return controllers.remove(controller);
  }

  boolean isInCharge(ResourceType type) {
    return controllers.stream().anyMatch(controller -> controller.isInChargeOf(type));
  }

  private Stream<ControllerTerm> terms() {
    return controllers.stream().flatMap(controller -> controller.term().stream());
  }

  private void recheck() {
    controllers.forEach(HostedController::recheck);
  }

  private void retryIn(String namespace) {
    terms().forEach(term -> term.loops().retry(keysIn(namespace)));
  }

  private void retryRefusedBy(AdmissionRule rule, String namespace) {
    terms().forEach(term -> term.loops().retryRefusedBy(rule, keysIn(namespace)));
  }

  private static Predicate<Key> keysIn(String namespace) {
    return key -> namespace.isEmpty() || key.namespace().equals(namespace);
  }

  private void tick() {
    while (!closed) {
      LockSupport.parkNanos(StatusRateLimiter.SPACING.toNanos());
      try {
        shared.statusRate().callNext();
        shared.caches().check();
        shared.admissionRetries().releaseIdle();
        controllers.forEach(HostedController::tick);
      } catch (RuntimeException e) {
        LOG.error("A periodic check failed", e);
      }
    }
  }

  private static void await(Duration limit, BooleanSupplier done) {
    long end = System.nanoTime() + limit.toNanos();
    while (!done.getAsBoolean() && end - System.nanoTime() > 0) {
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }
}
