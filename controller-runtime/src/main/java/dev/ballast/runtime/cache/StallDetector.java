package dev.ballast.runtime.cache;

import java.time.Duration;

/**
 * <b>Silence is a fault.</b> Judges a watch by when it last spoke: it is reopened if it says
 * nothing for a few seconds while it owes us an event, or misses its bookmarks. One that is merely
 * behind keeps speaking, and is left alone. Times are nanoseconds on a monotonic clock.
 */
final class StallDetector {
  static final Duration AFTER_A_WRITE = Duration.ofSeconds(3);

  /** The server sends a bookmark every minute. */
  static final Duration AT_REST = Duration.ofSeconds(75);

  /** After this many fruitless reopenings, the fault is in the server's watch cache. */
  private static final int REOPENINGS_BEFORE_LIST = 2;

  enum Verdict {
    FINE,
    REOPEN,
    LIST
  }

  private long lastHeard;
  private long quietSince;
  private boolean owing;
  private boolean suspected;
  private int reopenings;

  StallDetector(long now) {
    lastHeard = now;
    quietSince = now;
  }

  synchronized void heard(long now) {
    lastHeard = now;
    quietSince = now;
    suspected = false;
    reopenings = 0;
  }

  /** A write may have caused an event, or a conflict showed that we have missed one. */
  synchronized void suspect() {
    suspected = true;
  }

  synchronized Duration age(long now) {
    return Duration.ofNanos(now - lastHeard);
  }

  /** Called several times a second. {@code behind}: the watch surely owes us an event. */
  synchronized Verdict judge(long now, boolean behind) {
    if ((behind || suspected) && !owing) {
      quietSince = now;
    }
    owing = behind || suspected;
    if (now - quietSince < (owing ? AFTER_A_WRITE : AT_REST).toNanos()) {
      return Verdict.FINE;
    }
    quietSince = now;
    suspected = false;
    return behind && ++reopenings > REOPENINGS_BEFORE_LIST ? Verdict.LIST : Verdict.REOPEN;
  }
}
