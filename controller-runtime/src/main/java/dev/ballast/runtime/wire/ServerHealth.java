package dev.ballast.runtime.wire;

import dev.ballast.api.client.ApiException;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Notices when most of the process's requests fail, reads and 429s included, so that retries can
 * slow down. A webhook's failure says nothing about the server, and is left to its lane's breaker.
 */
public final class ServerHealth {
  /** The server is sick while failures lead answers by this many. */
  static final int LEAD = 20;

  static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(2);

  private final LongSupplier nanoTime;
  private int lead;
  private long sickSince;
  private long lastFailure;

  public ServerHealth(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /**
   * How far the back-off after {@code failure} may grow: to half as long as the server has been
   * sick, so that a short outage is not followed by a long pause. Zero while it is well.
   */
  public synchronized Duration patience(ApiException failure) {
    return isSick() && blamesServer(failure)
        ? Duration.ofNanos(Math.min((nanoTime.getAsLong() - sickSince) / 2, LONGEST_WAIT.toNanos()))
        : Duration.ZERO;
  }

  synchronized boolean isSick() {
    if (nanoTime.getAsLong() - lastFailure > FORGOTTEN_AFTER.toNanos()) {
      lead = 0;
    }
    return lead >= LEAD;
  }

  synchronized void answered() {
    lead = Math.max(0, lead - 1);
  }

  synchronized void failed(ApiException failure) {
    if (blamesServer(failure)) {
      boolean wasSick = isSick();
      lastFailure = nanoTime.getAsLong();
      sickSince = wasSick ? sickSince : lastFailure;
      lead = Math.min(2 * LEAD, lead + 1);
    } else if (!failure.isTransient()) {
      answered();
    }
  }

  private static boolean blamesServer(ApiException failure) {
    return failure.isTransient() && !failure.getMessage().contains(" webhook \"");
  }
}
