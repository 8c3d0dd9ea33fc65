package dev.ballast.apps.daemonset;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.FailedPodBackoff;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A DaemonSet's ledger, and what has happened since it was last brought up to date. Listeners only
 * leave marks. The rest is for the set's reconcile.
 */
final class TrackedSet {
  private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(15);

  private final NodeLedger ledger;
  private final Map<String, FailedPodBackoff> backoffs;
  private Map<String, Set<Key>> marks = new HashMap<>();
  private volatile boolean stale;

  /**
   * Back-offs carry over from {@code last} unless the spec has changed, which may be their cure.
   */
  TrackedSet(DaemonSpec set, @Nullable TrackedSet last) {
    Metadata before = last == null ? null : last.spec().metadata();
    boolean sameSpec =
        before != null
            && before.uid().equals(set.metadata().uid())
            && before.generation() == set.metadata().generation();
    this.ledger = new NodeLedger(set);
    this.backoffs = last != null && sameSpec ? last.backoffs : new HashMap<>();
  }

  DaemonSpec spec() {
    return ledger.set();
  }

  NodeLedger ledger() {
    return ledger;
  }

  synchronized void mark(DaemonPod pod) {
    marks.computeIfAbsent(pod.node(), _ -> new HashSet<>()).add(pod.metadata().key());
  }

  synchronized void mark(String node) {
    marks.putIfAbsent(node, new HashSet<>());
  }

  /** The nodes to read again, each with the pods that may have come to it. */
  synchronized Map<String, Set<Key>> takeMarks() {
    Map<String, Set<Key>> taken = marks;
    marks = new HashMap<>();
    return taken;
  }

  /** Has the next reconcile claim the set's pods, and read all of them again. */
  void markStale() {
    stale = true;
  }

  boolean isStale() {
    return stale;
  }

  /** Notes that these nodes' failed pods are being deleted, so that the next ones wait. */
  void backOff(List<String> nodes, Instant now) {
    if (!nodes.isEmpty()) {
      backoffs.values().removeIf(it -> it.hasLapsed(now));
      nodes.forEach(node -> backoffs.put(node, backoff(node).afterFailure(LONGEST_BACKOFF, now)));
    }
  }

  Instant backoffEnd(String node) {
    return backoff(node).until();
  }

  private FailedPodBackoff backoff(String node) {
    return backoffs.getOrDefault(node, FailedPodBackoff.NONE);
  }
}
