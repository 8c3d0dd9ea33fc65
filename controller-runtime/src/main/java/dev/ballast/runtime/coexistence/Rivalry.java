package dev.ballast.runtime.coexistence;

import dev.ballast.runtime.election.ObservedLease;
import dev.ballast.runtime.wire.Payload.ManagedFields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the stock manager also runs one of our controllers.
 *
 * <p>The server stamps each writer's entry in {@code managedFields} with its own clock. The stock
 * manager's entries stay on objects long after a takeover, so only a stamp later than the start of
 * the watch is a sign. Silence alone does not end a rivalry, since a settled cluster needs no
 * writes: the process that wrote must also have lost its Lease.
 */
final class Rivalry {
  static final String STOCK_MANAGER = "kube-controller-manager";
  static final Duration QUIET = Duration.ofMinutes(1);
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);

  private final Instant serverStart;
  private final long start;
  private Instant newestStamp;
  private boolean active;
  private long lastWrite;
  private @Nullable String suspect;

  /** Starts at one moment, as the server's clock and the monotonic one show it. */
  Rivalry(Instant serverTime, long now) {
    serverStart = serverTime;
    start = now;
    newestStamp = serverTime;
  }

  boolean isActive() {
    return active;
  }

  /**
   * Takes in the writers of an object's {@code subresource}, and says whether that begins a
   * rivalry.
   */
  boolean begins(List<ManagedFields> writers, String subresource, long now) {
    boolean wasActive = active;
    // A stamp from the future was copied in, by a restore for one, and would hide real ones.
    Instant latestPossible = serverStart.plusNanos(now - start).plus(CLOCK_SLACK);
    for (ManagedFields entry : writers) {
      if (entry.manager().equals(STOCK_MANAGER)
          && entry.subresource().equals(subresource)
          && entry.time().isAfter(newestStamp)
          && entry.time().isBefore(latestPossible)) {
        newestStamp = entry.time();
        lastWrite = now;
        suspect = null;
        active = true;
      }
    }
    return active && !wasActive;
  }

  /** Takes in the stock Lease as read at {@code readAt}, and says whether that ends the rivalry. */
  boolean ends(ObservedLease stock, long readAt) {
    if (!active || readAt - lastWrite < 0) {
      return false;
    }
    // Only a reading from after the write names its author, who may have just taken the Lease.
    if (suspect == null) {
      suspect = stock.lease().holder();
    }
    boolean gone = stock.isLapsed(readAt) || !stock.lease().holder().equals(suspect);
    active = !gone || readAt - lastWrite < QUIET.toNanos();
    return !active;
  }
}
