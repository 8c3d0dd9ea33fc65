package dev.ballast.runtime.coexistence;

import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import dev.ballast.runtime.election.ElectionOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private final ControllerHost host;
  private final JsonApi api;
  private final StockLease stockLease;
  private final Map<HostedController, RivalGuard> guards = new ConcurrentHashMap<>();
  private final Thread thread = Thread.ofVirtual().name("two-writers").unstarted(this::run);
  private List<HostedController> followed = List.of();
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
   * Sets the guards, whose forms then join the caches' first lists, and goes on in the background.
   *
   * @param guarding whether controllers stand down
   * @param reporting whether {@link #isStockLeaseHeld} is kept current even when none has
   */
  public void start(boolean guarding, boolean reporting) {
    this.guarding = guarding;
    this.reporting = reporting;
    attempt(false);
    thread.start();
  }

  /** Whether the stock manager is taken to run this controller too. */
  public boolean contest(HostedController controller) {
    RivalGuard guard = guards.get(controller);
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

  private void run() {
    try {
      for (long tick = 0; !closed; tick++) {
        attempt(reporting && tick % TICKS_PER_ROUTINE_READ == 0);
        Thread.sleep(TICK);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      guards.values().forEach(RivalGuard::close);
    }
  }

  private void attempt(boolean routineRead) {
    try {
      tick(routineRead);
    } catch (IOException | RuntimeException e) {
      log.debug("The two-writers check will try again: {}", e.toString());
    }
  }

  private void tick(boolean routineRead) throws IOException {
    if (guarding) {
      follow(host.controllers());
    }
    if (routineRead || guards.values().stream().anyMatch(RivalGuard::isActive)) {
      long readAt = System.nanoTime();
      stockLease
          .read()
          .ifPresent(stock -> guards.values().forEach(guard -> guard.review(stock, readAt)));
    }
  }

  // Modules come and go while the process runs.
  private void follow(List<HostedController> controllers) throws IOException {
    if (controllers.equals(followed)) {
      return;
    }
    guards.forEach((known, guard) -> {
      if (!controllers.contains(known) && guards.remove(known, guard)) {
        guard.close();
      }
    });
    Instant serverTime = null;
    for (HostedController controller : controllers) {
      if (!guards.containsKey(controller) && !RivalSigns.of(controller.declaration()).isEmpty()) {
        serverTime = serverTime == null ? api.serverTime() : serverTime;
        guards.put(
            controller,
            new RivalGuard(host, controller, new Rivalry(serverTime, System.nanoTime())));
      }
    }
    followed = controllers;
  }
}
