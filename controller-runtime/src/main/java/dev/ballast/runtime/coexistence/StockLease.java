package dev.ballast.runtime.coexistence;

import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import dev.ballast.runtime.election.Lease;
import dev.ballast.runtime.election.ObservedLease;
import dev.ballast.runtime.election.RemoteLease;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the stock manager's Lease, and never writes it. */
final class StockLease {
  static final String NAMESPACE = "kube-system";
  private static final Logger log = LoggerFactory.getLogger(StockLease.class);
  private static final Duration AFTER_REFUSAL = Duration.ofMinutes(1);

  private final RemoteLease remote;
  private @Nullable ObservedLease last;
  private long mayReadAt = System.nanoTime();
  private boolean refusalReported;
  private volatile Optional<Boolean> held = Optional.empty();

  StockLease(Connection connection, Duration deadline) {
    remote = new RemoteLease(connection, NAMESPACE, Rivalry.STOCK_MANAGER, deadline);
  }

  /** Whether some process held it at the last reading; empty if that failed. */
  Optional<Boolean> isHeld() {
    return held;
  }

  Optional<ObservedLease> read() {
    if (System.nanoTime() - mayReadAt < 0) {
      return Optional.empty();
    }
    try {
      Lease lease = remote.read();
      long now = System.nanoTime();
      last = last == null ? ObservedLease.first(lease, now) : last.then(lease, now);
      held = Optional.of(!last.isLapsed(now));
      return Optional.of(last);
    } catch (IOException e) {
      held = Optional.empty();
      if (e instanceof JsonApi.Refusal refusal && refusal.code() == 403) {
        mayReadAt = System.nanoTime() + AFTER_REFUSAL.toNanos();
        if (!refusalReported) {
          log.warn(
              "A controller that stands down for the stock manager cannot resume while {}",
              e.getMessage());
        }
        refusalReported = true;
      }
      return Optional.empty();
    }
  }
}
