package dev.ballast.node.lifecycle;

import dev.ballast.api.Flags;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Kind;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Renewal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Pulse} of every node.
 *
 * <p>Silence counts only while it is watched. After a long gap between two looks, as when the clock
 * jumps or the process was frozen or cut off, every node gets a whole grace period again.
 */
@Singleton
final class Heartbeats {
  private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);

  /** For more nodes than this, one list of all Leases is cheaper. */
  private static final int READ_ONE_BY_ONE = 10;

  private final Map<String, Pulse> byUid = new HashMap<>();
  private final Cache<NodeView> cachedNodes;
  private final Cache<Renewal> leases;
  private final Reader reader;
  private final InstantSource clock;
  private final Duration period;
  private final Duration grace;
  private final Duration startupGrace;
  private final Duration longestGap;
  private Duration watched = Duration.ZERO;
  private @Nullable Instant lastLook;
  private boolean failing;

  @Inject
  Heartbeats(Caches caches, Reader reader, InstantSource clock, Flags flags) {
    cachedNodes = caches.of(NodeView.KIND);
    leases = caches.of(Renewal.KIND);
    // The built-in role of node-controller may not read Leases, and the manager's may only list
    // them.
    this.reader = reader.asManager();
    this.clock = clock;
    period = flags.get(NodeLifecycle.PERIOD);
    grace = flags.get(NodeLifecycle.GRACE_PERIOD);
    startupGrace = flags.get(NodeLifecycle.STARTUP_GRACE_PERIOD);
    longestGap = period.plus(grace.dividedBy(2));
  }

  /** Checks every node, and returns those that are lost; nothing if their Leases cannot be read. */
  Optional<List<NodeView>> check(List<NodeView> nodes) {
    List<NodeView> suspects = suspects(nodes);
    try {
      Instant began = clock.instant();
      Map<String, Long> renewals = read(suspects);
      boolean slow = Duration.between(began, clock.instant()).compareTo(grace.dividedBy(4)) > 0;
      failing = false;
      return Optional.of(judge(suspects, renewals, slow));
    } catch (ApiException e) {
      doubt(suspects);
      if (!failing) {
        LOG.warn("No node is marked or emptied while Leases cannot be read: {}", e.getMessage());
      }
      failing = true;
      return Optional.empty();
    }
  }

  private synchronized List<NodeView> suspects(List<NodeView> nodes) {
    advance();
    List<NodeView> suspects = new ArrayList<>();
    for (NodeView node : nodes) {
      Pulse pulse = pulse(node);
      boolean settled = !pulse.isHeard() && LostConditions.areSet(node);
      if (!settled && pulse.needsRead(watched, graceOf(node))) {
        suspects.add(node);
      }
    }
    if (byUid.size() > nodes.size()) {
      byUid
          .keySet()
          .retainAll(nodes.stream().map(it -> it.metadata().uid()).collect(Collectors.toSet()));
    }
    return suspects;
  }

  private void advance() {
    Instant now = clock.instant();
    Duration gap = Duration.between(lastLook == null ? now : lastLook, now);
    lastLook = now;
    watched = gap.isNegative() ? watched : watched.plus(gap);
    if (gap.compareTo(longestGap) > 0) {
      restartAll();
    }
  }

  private Map<String, Long> read(List<NodeView> nodes) {
    Stream<Kind<Renewal>> lists =
        nodes.size() > READ_ONE_BY_ONE
            ? Stream.of(Renewal.KIND)
            : nodes.stream().map(node -> Renewal.KIND.where("metadata.name", node.name()));
    return lists
        .flatMap(kind -> reader.list(kind, Renewal.NAMESPACE).stream())
        .collect(Collectors.toMap(lease -> lease.metadata().name(), Renewal::time));
  }

  private synchronized List<NodeView> judge(
      List<NodeView> suspects, Map<String, Long> renewals, boolean slow) {
    advance();
    for (NodeView node : suspects) {
      pulse(node)
          .read(renewals.getOrDefault(node.name(), Renewal.NONE), slow, watched, graceOf(node));
    }
    return suspects.stream().filter(node -> pulse(node).wasFoundLost(watched)).toList();
  }

  private synchronized void doubt(List<NodeView> suspects) {
    suspects.forEach(node -> pulse(node).readFailed());
  }

  /** Gives every node a whole grace period from now. */
  synchronized void restartAll() {
    byUid.values().forEach(pulse -> pulse.restart(watched));
  }

  /** Whether this pass or the last found the node lost, and it has not been heard since. */
  synchronized boolean isLost(NodeView node) {
    advance();
    return pulse(node).wasFoundLost(watched.minus(period.multipliedBy(2)));
  }

  /**
   * Whether the node is Unknown, and its kubelet has not been heard since, as the caches have it.
   */
  synchronized boolean isSilent(NodeView node) {
    advance();
    return node.isUnknown() && !pulse(node).isHeard();
  }

  /** Reads the node's Lease afresh, so that {@link #isSilent} rests on no watch. */
  void refresh(NodeView node) {
    long renewal = read(List.of(node)).getOrDefault(node.name(), Renewal.NONE);
    synchronized (this) {
      advance();
      pulse(node).renewed(renewal, watched);
    }
  }

  /** The node's pulse, brought up to what the caches show now: a caller's copy may be older. */
  private Pulse pulse(NodeView copy) {
    NodeView node =
        cachedNodes
            .get(copy.metadata().key())
            .filter(it -> it.metadata().uid().equals(copy.metadata().uid()))
            .orElse(copy);
    long renewal = leases.get(Renewal.keyOf(node.name())).map(Renewal::time).orElse(Renewal.NONE);
    Pulse pulse =
        byUid.computeIfAbsent(
            node.metadata().uid(),
            _ ->
                new Pulse(
                    node,
                    renewal,
                    watched,
                    Duration.between(node.metadata().created(), clock.instant())));
    pulse.see(node, renewal, watched);
    return pulse;
  }

  private Duration graceOf(NodeView node) {
    return node.status(NodeView.READY).isEmpty() ? startupGrace : grace;
  }
}
