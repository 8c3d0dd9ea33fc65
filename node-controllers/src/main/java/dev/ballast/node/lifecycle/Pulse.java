package dev.ballast.node.lifecycle;

import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Renewal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One node's heartbeats, and what their absence proves. Times are {@linkplain Heartbeats watched
 * time}: a heartbeat counts from when it was seen, whatever the node's clock says.
 *
 * <p>A cache's silence proves nothing, since its watch may have stalled. So the Lease is read
 * afresh twice: half way through the grace period, which shows whether kubelets can reach the
 * server at all, and at its end. After a read that fails, the grace period starts again with one
 * that works.
 */
final class Pulse {
  private Duration since;
  private long posted;
  private long cachedRenewal;
  private long latestRenewal;
  private boolean unknown;
  private boolean heard;

  /** It was found lost here, so its turning Unknown is no news. */
  private boolean markAwaited;

  /** The read at half time was made. */
  private boolean probed;

  /** The last read failed. */
  private boolean doubted;

  /** This silence has had its one new start for a slow read. */
  private boolean excused;

  /** When a read last found it silent for its whole grace period. */
  private @Nullable Duration lostAt;

  /** At first sight. {@code age} is the time since the node's creation. */
  Pulse(NodeView node, long renewal, Duration now, Duration age) {
    boolean neverHeard = node.status(NodeView.READY).isEmpty() && renewal == Renewal.NONE;
    since = neverHeard && age.isPositive() ? now.minus(age) : now;
    posted = node.heartbeat();
    cachedRenewal = renewal;
    latestRenewal = renewal;
    unknown = node.isUnknown();
    heard = !unknown;
  }

  /** Takes note of what the caches show. */
  void see(NodeView node, long renewal, Duration now) {
    if (node.isUnknown() && !unknown && !markAwaited) {
      heard = false; // Another writer found it silent.
    }
    markAwaited &= !node.isUnknown();
    unknown = node.isUnknown();
    // No kubelet posts Unknown.
    if (node.heartbeat() != posted && !unknown) {
      beat(now);
    }
    posted = node.heartbeat();
    // A cache that is behind a fresh read shows the same old value again and again.
    if (renewal != cachedRenewal) {
      cachedRenewal = renewal;
      renewed(renewal, now);
    }
  }

  /** Takes note of a Lease that was read afresh. */
  void renewed(long renewal, Duration now) {
    if (renewal != Renewal.NONE && renewal != latestRenewal) {
      latestRenewal = renewal;
      beat(now);
    }
  }

  private void beat(Duration now) {
    restart(now);
    heard = true;
    excused = false;
  }

  /** Gives it a whole grace period from now. */
  void restart(Duration now) {
    since = now;
    probed = false;
    doubted = false;
    lostAt = null;
  }

  boolean needsRead(Duration now, Duration grace) {
    return doubted || isSilentFor(probed ? grace : grace.dividedBy(2), now);
  }

  void readFailed() {
    doubted = true;
    lostAt = null;
  }

  /**
   * Judges it by a fresh read.
   *
   * @param slow whether the server took so long that kubelets may have been waiting for it too.
   *     That is forgiven once, or a server that is always slow would hide a dead node
   */
  void read(long renewal, boolean slow, Duration now, Duration grace) {
    renewed(renewal, now);
    if (doubted || (slow && !excused)) {
      restart(now);
      excused |= slow;
    } else if (isSilentFor(grace, now)) {
      lostAt = now;
      markAwaited = !unknown;
      heard = false;
    } else {
      probed = isSilentFor(grace.dividedBy(2), now);
    }
  }

  private boolean isSilentFor(Duration time, Duration now) {
    return now.minus(since).compareTo(time) > 0;
  }

  /** Whether a read at {@code earliest} or later found it silent, with no heartbeat since. */
  boolean wasFoundLost(Duration earliest) {
    return lostAt != null && lostAt.compareTo(earliest) >= 0;
  }

  /** Whether its kubelet has given a sign of life since the node was last taken to be lost. */
  boolean isHeard() {
    return heard;
  }
}
