package dev.ballast.node.ipam;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.node.model.NodeView;
import dev.ballast.support.net.Cidr;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.inject.Inject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a node that has no pod range its blocks, and reports one whose range is not the cluster's.
 */
final class RangeReconciler implements Reconciler<NodeView> {
  private static final Logger LOG = LoggerFactory.getLogger(RangeReconciler.class);
  private static final Key USAGE = Key.of("usage");
  private static final List<String> LABEL = List.of("clusterCIDR");

  private final AddressPlan plan;
  private final Allocator allocator;
  private final Writer writer;
  private final Events events;
  private final Memory<AtomicBoolean> checked;
  private final Metrics.Gauge usage;
  private final Set<Key> waiting = ConcurrentHashMap.newKeySet();

  @Inject
  RangeReconciler(Term term) {
    Cache<NodeView> nodes = term.caches().of(NodeView.KIND);
    plan = AddressPlan.of(term.flags());
    allocator = new Allocator(plan, nodes::all);
    writer = term.writer();
    events = term.events();
    checked = term.memory(NodeView.KIND, AtomicBoolean::new);
    usage =
        term.metrics()
            .gauge(
                "node_ipam_controller_cidrset_usage_cidrs",
                "The part of the blocks that is taken",
                LABEL);
    // Misspelt as upstream's is.
    Metrics.Gauge size =
        term.metrics().gauge("node_ipam_controller_cirdset_max_cidrs", "Blocks in all", LABEL);
    plan.pools().forEach(pool -> size.set((double) pool.size(), pool.range().toString()));
    WorkQueue counting = term.loops().keyed("cidrallocator_usage", _ -> countUsage());
    counting.add(USAGE);
    nodes.onChange(change -> {
      NodeView before = change.before();
      NodeView after = change.after();
      if (after == null) {
        waiting.forEach(term.queue()::add);
      }
      if (before == null || after == null || !before.podCidrs().equals(after.podCidrs())) {
        counting.fold(USAGE, Duration.ofMillis(500));
      }
    });
  }

  @Override
  public Result reconcile(NodeView node) {
    Key key = node.metadata().key();
    if (!node.podCidrs().isEmpty() || node.metadata().isDeleting()) {
      waiting.remove(key);
      if (!checked.of(node.metadata()).getAndSet(true)) {
        plan.stray(node.podCidrs()).ifPresent(range -> reportStray(node, range));
      }
      return Result.done();
    }
    waiting.add(key);
    Optional<List<Cidr>> blocks = allocator.offer(node);
    if (blocks.isEmpty()) {
      events.warning(
          NodeView.KIND,
          node,
          "CIDRNotAvailable",
          "Node " + node.name() + " gets no pod range: --cluster-cidr has no free block");
      return Result.retry();
    }
    assign(node, blocks.get().stream().map(Cidr::toString).toList());
    return Result.done();
  }

  @Override
  public void forget(Key node) {
    waiting.remove(node);
  }

  /** The version keeps a late write from landing on a new node of that name. */
  private void assign(NodeView node, List<String> ranges) {
    var spec = Map.of("podCIDR", ranges.getFirst(), "podCIDRs", ranges);
    try {
      writer.patch(
          NodeView.KIND,
          node.metadata().key(),
          Patch.merge(Map.of("metadata", node.unchanged(), "spec", spec)));
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isNotFound()) {
        events.warning(
            NodeView.KIND,
            node,
            "CIDRAssignmentFailed",
            "Cannot give it " + String.join(" and ", ranges) + ": " + e.getMessage());
      }
      throw e;
    }
  }

  private void reportStray(NodeView node, String range) {
    String message =
        "Node %s has the pod range %s, which is outside --cluster-cidr. It keeps it, but kube-controller-manager will not start while this node exists"
            .formatted(node.name(), range);
    LOG.warn(message);
    events.warning(NodeView.KIND, node, "CIDROutsideClusterRange", message);
  }

  private Result countUsage() {
    List<Cidr> taken = allocator.taken();
    plan.pools().forEach(pool -> usage.set(pool.usage(taken), pool.range().toString()));
    return Result.done();
  }
}
