package dev.ballast.runtime.coexistence;

import dev.ballast.api.Controller;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import dev.ballast.runtime.election.ElectionOptions;
import dev.ballast.runtime.election.ObservedLease;
import dev.ballast.runtime.wire.Payload;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands a controller down while the stock manager runs it too, because two writers delete each
 * other's pods. Standbys do the same, so that a failover does not bring the second writer back.
 */
public final class TwoWriters implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(TwoWriters.class);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration DEADLINE = Duration.ofSeconds(5);
  private static final int TICKS_PER_ROUTINE_READ = 10;
  // Several of the stock manager's controllers write these statuses, so a write names none.
  private static final Set<String> SHARED_STATUS = Set.of("pods", "nodes");
  private static final Set<String> WRITES = Set.of("update", "patch", "*");

  private final ControllerHost host;
  private final JsonApi api;
  private final StockLease stockLease;
  private final Map<HostedController, Guard> guards = new ConcurrentHashMap<>();
  private final Thread thread = Thread.ofVirtual().name("two-writers").unstarted(this::run);
  private volatile boolean closed;
  private boolean guarding;
  private boolean reporting;

  public TwoWriters(Connection connection, ControllerHost host) {
    this.host = host;
    api = new JsonApi(connection, DEADLINE);
    stockLease = new StockLease(connection, DEADLINE);
  }

  /** Whether this election is for the stock manager's own Lease, which rules out two writers. */
  public static boolean areExcludedBy(ElectionOptions election) {
    return election.namespace().equals(StockLease.NAMESPACE)
        && election.name().equals(Rivalry.STOCK_MANAGER);
  }

  /**
   * Starts in the background.
   *
   * @param guarding whether controllers stand down
   * @param reporting whether {@link #isStockLeaseHeld} is kept current even when none has
   */
  public void start(boolean guarding, boolean reporting) {
    this.guarding = guarding;
    this.reporting = reporting;
    thread.start();
  }

  /** Whether the stock manager is taken to run this controller too. */
  public boolean contest(HostedController controller) {
    Guard guard = guards.get(controller);
    return guard != null && guard.isActive();
  }

  /** Whether some process holds the stock manager's Lease; empty if it cannot be read. */
  public Optional<Boolean> isStockLeaseHeld() {
    return stockLease.isHeld();
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  /** The controller's own kind, if it keeps that kind's status. */
  static Optional<ResourceType> statusKeptBy(Controller<?> controller) {
    return controller
        .kind()
        .map(Kind::type)
        .filter(type -> !SHARED_STATUS.contains(type.toString()))
        .filter(type ->
            controller.permissions().stream()
                .anyMatch(may ->
                    may.group().equals(type.group())
                        && may.resource().equals(type.plural() + "/status")
                        && !Collections.disjoint(may.verbs(), WRITES)));
  }

  private void run() {
    try {
      for (long tick = 0; !closed; tick++) {
        try {
          tick(reporting && tick % TICKS_PER_ROUTINE_READ == 0);
        } catch (IOException | RuntimeException e) {
          log.debug("The two-writers check will try again: {}", e.toString());
        }
        Thread.sleep(TICK);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      guards.values().forEach(guard -> guard.unobserve.run());
    }
  }

  private void tick(boolean routineRead) throws IOException {
    if (guarding) {
      follow(host.controllers());
    }
    if (routineRead || guards.values().stream().anyMatch(Guard::isActive)) {
      long readAt = System.nanoTime();
      stockLease
          .read()
          .ifPresent(stock -> guards.values().forEach(guard -> guard.review(stock, readAt)));
    }
  }

  // Modules come and go while the process runs.
  private void follow(List<HostedController> controllers) throws IOException {
    guards.forEach((known, guard) -> {
      if (!controllers.contains(known) && guards.remove(known, guard)) {
        guard.unobserve.run();
      }
    });
    Instant serverTime = null;
    for (HostedController controller : controllers) {
      Optional<ResourceType> type = statusKeptBy(controller.declaration());
      if (type.isPresent() && !guards.containsKey(controller)) {
        serverTime = serverTime == null ? api.serverTime() : serverTime;
        guards.put(
            controller,
            new Guard(controller, type.get(), new Rivalry(serverTime, System.nanoTime())));
      }
    }
  }

  private final class Guard {
    private final HostedController controller;
    private final ResourceType type;
    private final Rivalry rivalry;
    private final Runnable unobserve;

    Guard(HostedController controller, ResourceType type, Rivalry rivalry) {
      this.controller = controller;
      this.type = type;
      this.rivalry = rivalry;
      unobserve = host.observe(type, this::inspect);
    }

    synchronized boolean isActive() {
      return rivalry.isActive();
    }

    synchronized void inspect(Payload object) {
      if (rivalry.begins(object.managedFields(), System.nanoTime())) {
        String name = controller.declaration().name();
        String sign =
            "%s wrote the status of %s %s"
                .formatted(Rivalry.STOCK_MANAGER, type.kind(), object.metadata().key());
        controller.standDown(sign);
        log.error(
            "Two writers: {}, so {} has stopped writing. Add -{} to the stock manager's"
                + " --controllers on every node; it resumes a minute after the last such write",
            sign,
            name,
            name);
      }
    }

    synchronized void review(ObservedLease stock, long readAt) {
      if (rivalry.ends(stock, readAt)) {
        log.info(
            "{} resumes: the stock manager that wrote {} has gone",
            controller.declaration().name(),
            type);
        controller.resume();
      }
    }
  }
}
