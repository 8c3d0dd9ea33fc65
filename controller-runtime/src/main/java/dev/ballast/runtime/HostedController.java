package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.Flags;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.cache.CacheHold;
import dev.ballast.runtime.wire.Refusals;
import dev.ballast.runtime.write.Fence;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One controller's life in a {@link ControllerHost}. Its caches are open from the moment it is
 * added. It has a term while it is started, has not stood down, and the host leads.
 */
public final class HostedController implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HostedController.class);
  private static final Duration FORBIDDEN_FOR = Duration.ofSeconds(30);

  /** What a controller is doing. */
  public enum Phase {
    STOPPED,
    STANDBY,
    SYNCING,
    WAITING_FOR_KIND,
    OFF_BY_DEFAULT,
    FORBIDDEN,
    STOOD_DOWN,
    FAILED,
    RUNNING
  }

  /** A phase, and its cause where there is one. */
  public record State(Phase phase, String detail) {
    /** Whether the controller is as it should be. */
    public boolean isReady() {
      return switch (phase) {
        case STOPPED, STANDBY, WAITING_FOR_KIND, OFF_BY_DEFAULT, RUNNING -> true;
        case SYNCING, FORBIDDEN, STOOD_DOWN, FAILED -> false;
      };
    }
  }

  private record Refusal(String message, long at) {}

  private final ControllerHost host;
  private final SharedServices shared;
  private final Controller<?> controller;
  private final Flags flags;
  private final ServiceRegistry services;
  private final DefaultChoice choice;
  private final Map<Kind<?>, CacheHold<?>> holds = new LinkedHashMap<>();

  private volatile ThreadFactory workers;
  private volatile boolean started;
  private volatile @Nullable String stoodDown;
  private volatile @Nullable String failure;
  private volatile @Nullable Refusal forbidden;
  private volatile @Nullable TermWiring wiring;
  private volatile @Nullable ControllerTerm term;

  HostedController(
      ControllerHost host,
      SharedServices shared,
      Controller<?> controller,
      boolean named,
      Flags flags,
      ServiceRegistry services) {
    this.host = host;
    this.shared = shared;
    this.controller = controller;
    this.flags = flags;
    this.services = services;
    this.workers = Thread.ofVirtual().name(controller.name()).factory();
    this.choice = new DefaultChoice(controller, named, shared.discovery(), this::recheck);
    controller.watched().forEach(kind -> holds.computeIfAbsent(kind, shared.caches()::hold));
  }

  public Controller<?> declaration() {
    return controller;
  }

  /**
   * Gives its reconciles threads of the operating system, from its next term on. Nothing preempts a
   * virtual thread, so a few that spin would stop every controller, watch and Lease in the process.
   */
  public void isolate() {
    workers = Thread.ofPlatform().daemon().name(controller.name()).factory();
  }

  /** Runs it whenever the host leads. If that is now, a failure to wire it is thrown. */
  public void start() {
    Optional<TermWiring> begun;
    synchronized (host) {
      started = true;
      begun = host.fence().flatMap(this::beginTerm);
    }
    try {
      begun.ifPresent(this::wire);
    } catch (RuntimeException | Error e) {
      stop();
      throw e;
    }
    run();
  }

  /** Ends its term, and keeps its caches. */
  public void stop() {
    synchronized (host) {
      started = false;
      endTerm();
    }
  }

  /** Ends its term until {@link #resume}, because another manager is doing its job. */
  public void standDown(String why) {
    synchronized (host) {
      stoodDown = why;
      endTerm();
    }
  }

  public void resume() {
    synchronized (host) {
      stoodDown = null;
      host.fence()
          .ifPresent(fence -> {
            var _ = wireInBackground(fence).thenRun(this::run);
          });
    }
  }

  public State state() {
    String why = stoodDown;
    String error = failure;
    if (!started) {
      return new State(Phase.STOPPED, "");
    }
    if (why != null || error != null) {
      return why != null
          ? new State(Phase.STOOD_DOWN, why)
          : new State(Phase.FAILED, String.valueOf(error));
    }
    if (choice.isOff()) {
      return new State(Phase.OFF_BY_DEFAULT, "name it in --controllers to run it on this cluster");
    }
    return wiringState()
        .or(this::cacheState)
        .or(this::permissionState)
        .orElse(new State(term == null ? Phase.STANDBY : Phase.RUNNING, ""));
  }

  boolean isIdle() {
    return switch (state().phase()) {
      case STOPPED, WAITING_FOR_KIND, OFF_BY_DEFAULT -> true;
      case RUNNING ->
          term().filter(it -> it.caches().isIdle() && it.loops().hasNothingDue()).isPresent();
      default -> false;
    };
  }

  private Optional<State> wiringState() {
    return Optional.ofNullable(wiring)
        .filter(_ -> term == null)
        .map(it ->
            it.isOverdue()
                ? new State(
                    Phase.FAILED,
                    "its wiring has blocked for " + TermWiring.DEADLINE.toSeconds() + " s")
                : new State(Phase.SYNCING, "it is being wired"));
  }

  private Optional<State> cacheState() {
    return holds.values().stream()
        .filter(hold -> !hold.isUsable())
        .flatMap(hold -> hold.trouble().stream())
        .map(trouble ->
            new State(
                switch (trouble.cause()) {
                  case NO_SUCH_KIND -> Phase.WAITING_FOR_KIND;
                  case FORBIDDEN -> Phase.FORBIDDEN;
                  case FILLING, FAILING -> Phase.SYNCING;
                },
                trouble.message()))
        .max(Comparator.comparing(State::phase));
  }

  private Optional<State> permissionState() {
    return Optional.ofNullable(forbidden)
        .filter(refusal -> System.nanoTime() - refusal.at() < FORBIDDEN_FOR.toNanos())
        .map(refusal -> new State(Phase.FORBIDDEN, refusal.message()));
  }

  @Override
  public void close() {
    synchronized (host) {
      stop();
      if (host.remove(this)) {
        holds.values().forEach(CacheHold::close);
      }
    }
  }

  /**
   * Begins a term without running it, so that every service is offered before anything reconciles.
   */
  CompletableFuture<?> wireInBackground(Fence fence) {
    return beginTerm(fence)
        .<CompletableFuture<?>>map(begun -> begun.inBackground(() -> wireOrReport(begun)))
        .orElse(CompletableFuture.completedFuture(null));
  }

  private Optional<TermWiring> beginTerm(Fence fence) {
    if (!started || stoodDown != null || wiring != null) {
      return Optional.empty();
    }
    var peers = new TermPeers(services, host::isInCharge);
    var begun =
        new TermWiring(
            controller,
            ControllerTerm.begin(controller, flags, peers, fence, shared, this::refused));
    wiring = begun;
    failure = null;
    return Optional.of(begun);
  }

  private void wire(TermWiring begun) {
    ControllerTerm wired = begun.wire();
    unlessEnded(begun, () -> term = wired);
  }

  private void wireOrReport(TermWiring begun) {
    try {
      wire(begun);
    } catch (RuntimeException | Error e) {
      unlessEnded(
          begun,
          () -> {
            failure = e.toString();
            endTerm();
            LOG.error("{} failed to start", controller.name(), e);
          });
    }
  }

  private void unlessEnded(TermWiring begun, Runnable step) {
    synchronized (host) {
      if (begun.equals(wiring)) {
        step.run();
      }
    }
  }

  void run() {
    term()
        .ifPresent(current -> current.loops().start(workers, this::mayReconcile, this::isInDoubt));
  }

  void endTerm() {
    Optional.ofNullable(wiring).ifPresent(TermWiring::abandon);
    wiring = null;
    term = null;
  }

  Optional<ControllerTerm> term() {
    return Optional.ofNullable(term);
  }

  void recheck() {
    term().ifPresent(current -> current.loops().recheck());
  }

  /** Does what is due. The host calls it a few times a second. */
  void tick() {
    if (started && choice.isUnknown() && isUsable()) {
      choice.decide();
    }
    term().ifPresent(current -> current.events().send(false));
  }

  boolean isInChargeOf(ResourceType type) {
    return term != null
        && choice.isOn()
        && controller.kind().filter(kind -> kind.type().equals(type)).isPresent()
        && controller.permissions().stream()
            .anyMatch(rule -> rule.resource().equals(type.plural() + "/status"));
  }

  private boolean mayReconcile() {
    return choice.isOn() && isUsable();
  }

  private boolean isInDoubt() {
    for (CacheHold<?> hold : holds.values()) {
      if (hold.isInDoubt()) {
        return true;
      }
    }
    return false;
  }

  private boolean isUsable() {
    for (CacheHold<?> hold : holds.values()) {
      if (!hold.isUsable()) {
        return false;
      }
    }
    return true;
  }

  private void refused(ApiException refusal) {
    if (Refusals.isMissingPermission(refusal)) {
      forbidden = new Refusal(refusal.getMessage(), System.nanoTime());
    } else {
      shared.admissionRetries().refused(refusal);
    }
  }
}
