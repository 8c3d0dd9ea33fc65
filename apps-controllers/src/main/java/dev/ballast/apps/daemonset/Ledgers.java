package dev.ballast.apps.daemonset;

import dev.ballast.api.Loops;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.cache.SelectorIndex;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.api.workload.Claims;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.inject.Inject;
import javax.inject.Singleton;

/**
 * Keeps each DaemonSet's ledger in step with the caches, and wakes the sets that a change concerns.
 *
 * <p>A ledger is read whole for a new spec. After that a listener marks the node of each change,
 * and the next reconcile reads only the marked nodes. Listeners run behind the caches, so a
 * reconcile marks its own writes itself. A set is tracked before it is read, so no change falls in
 * between.
 */
@Singleton
final class Ledgers {
  private static final Duration FOLDING = Duration.ofMillis(20);
  private static final Index<DaemonPod> ORPHANS =
      pod ->
          pod.metadata().controller().isEmpty() ? List.of(pod.metadata().namespace()) : List.of();

  private final Cache<DaemonPod> pods;
  private final NodeView nodes;
  private final Claims<DaemonPod> claims;
  private final WorkQueue queue;
  private final InstantSource clock;
  private final Map<Key, TrackedSet> tracked = new ConcurrentHashMap<>();
  private final SelectorIndex selectors = new SelectorIndex();

  @Inject
  Ledgers(
      Caches caches,
      NodeView nodes,
      Reader reader,
      Writer writer,
      WorkQueue queue,
      Loops loops,
      InstantSource clock) {
    this.pods = caches.of(DaemonPod.KIND);
    this.nodes = nodes;
    this.claims = new Claims<>(Kinds.DAEMON_SET.type(), DaemonPod.KIND, reader, writer);
    this.queue = queue;
    this.clock = clock;
    WorkQueue nodeUpdates = loops.keyed("daemonset-node-updates", this::nodeChanged);
    caches
        .of(DaemonNode.KIND)
        .onChange(change -> {
          Key node = change.latest().metadata().key();
          if (nodes.isStale(node.name())) {
            nodeUpdates.add(node);
          }
        });
    pods.onChange(this::podChanged);
  }

  /** The set, brought up to date. {@code hashes} ends with that of its latest revision. */
  TrackedSet of(DaemonSet object, List<String> hashes) {
    var key = new Key(object.getMetadata().getNamespace(), object.getMetadata().getName());
    TrackedSet last = tracked.get(key);
    if (last != null && !last.isStale() && last.spec().describes(object.getMetadata(), hashes)) {
      refresh(last);
      return last;
    }
    DaemonSpec spec = DaemonSpec.of(object, hashes);
    var set = new TrackedSet(spec, last);
    tracked.put(key, set);
    selectors.put(key, spec.selector());
    try {
      Metadata owner = spec.metadata();
      var _ =
          claims.claim(
              owner, spec.selector(), pods.ownedBy(owner), pods.by(ORPHANS, key.namespace()));
      set.ledger().putAll(nodes.all(), pods.ownedBy(owner), set::backoffEnd, clock.instant());
    } catch (RuntimeException e) {
      set.markStale();
      throw e;
    }
    return set;
  }

  /** Reads the marked nodes again, and those whose time has come. */
  void refresh(TrackedSet set) {
    Instant now = clock.instant();
    NodeLedger ledger = set.ledger();
    ledger.due(now).forEach(set::mark);
    set.takeMarks()
        .forEach((node, keys) -> {
          ledger.podsOn(node).forEach(pod -> keys.add(pod.metadata().key()));
          List<DaemonPod> there =
              keys.stream()
                  .flatMap(key -> pods.get(key).stream())
                  .filter(pod -> set.spec().owns(pod) && pod.node().equals(node))
                  .toList();
          ledger.put(node, nodes.get(node), there, set.backoffEnd(node), now);
        });
  }

  void forget(Key set) {
    tracked.remove(set);
    selectors.remove(set);
  }

  private Result nodeChanged(Key node) {
    Change<DaemonNode> change = nodes.refresh(node.name());
    tracked.forEach((key, set) -> {
      Placement placement = set.spec().placement();
      Placement.Fit before = placement.fit(change.before());
      Placement.Fit after = placement.fit(change.after());
      if (before != after) {
        set.mark(node.name());
        queue.fold(key, FOLDING);
      }
    });
    return Result.done();
  }

  private void podChanged(Change<DaemonPod> change) {
    for (DaemonPod pod : change.states()) {
      Metadata metadata = pod.metadata();
      metadata
          .controller()
          .filter(owner -> owner.is(Kinds.DAEMON_SET.type()))
          .ifPresent(owner ->
              wake(
                  new Key(metadata.namespace(), owner.name()),
                  set -> {
                    set.mark(pod);
                    if (!set.spec().selector().matches(metadata.labels())) {
                      set.markStale();
                    }
                  }));
    }
    DaemonPod after = change.after();
    if (after != null && after.metadata().controller().isEmpty() && !after.isTerminating()) {
      Metadata orphan = after.metadata();
      selectors
          .selecting(orphan.namespace(), orphan.labels())
          .forEach(key -> wake(key, TrackedSet::markStale));
    }
  }

  private void wake(Key key, Consumer<TrackedSet> mark) {
    TrackedSet set = tracked.get(key);
    if (set != null) {
      mark.accept(set);
      queue.fold(key, FOLDING);
    }
  }
}
