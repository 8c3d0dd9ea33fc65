package dev.ballast.node.lifecycle;

import dev.ballast.api.Events;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.node.lifecycle.NodeTaints.Eviction;
import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.NodeView;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes every write to one node: its lost conditions, its taints and its beta labels. */
final class NodeReconciler implements Reconciler<NodeView> {
  private static final Logger LOG = LoggerFactory.getLogger(NodeReconciler.class);

  private final Heartbeats heartbeats;
  private final EvictionLines lines;
  private final PodReadiness pods;
  private final ZoneMetrics metrics;
  private final WorkQueue queue;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;

  @Inject
  NodeReconciler(
      Term term,
      Heartbeats heartbeats,
      EvictionLines lines,
      PodReadiness pods,
      ZoneMetrics metrics) {
    this.heartbeats = heartbeats;
    this.lines = lines;
    this.pods = pods;
    this.metrics = metrics;
    queue = term.queue();
    writer = term.writer();
    events = term.events();
    clock = term.clock();
    term.caches().of(NodeView.KIND).onChange(this::announce);
  }

  private void announce(Change<NodeView> change) {
    NodeView node = change.latest();
    if (change.after() == null) {
      events.normal(
          NodeView.KIND,
          node,
          "RemovingNode",
          "Node %1$s event: Removing Node %1$s from Controller".formatted(node.name()));
    } else if (change.before() == null) {
      events.normal(
          NodeView.KIND,
          node,
          "RegisteredNode",
          "Node %1$s event: Registered Node %1$s in Controller".formatted(node.name()));
    }
  }

  @Override
  public Result reconcile(NodeView node) {
    pods.review(node);
    if (heartbeats.isLost(node) && !LostConditions.areSet(node)) {
      markLost(node);
      return Result.done(); // The write wakes it again, for its taints.
    }
    Instant now = clock.instant();
    if (lines.areWithdrawn()) {
      retaint(node, Eviction.WITHDRAW, now);
      return Result.done();
    }
    Optional<Instant> turn =
        lines.turnOf(node.name(), Zone.of(node)).filter(_ -> NodeTaints.awaitsTurn(node));
    if (turn.isPresent() && !turn.get().isAfter(now)) {
      beginEviction(node, now);
      return Result.done();
    }
    retaint(node, Eviction.WAIT, now);
    return turn.map(Result::againAt).orElse(Result.done());
  }

  private void markLost(NodeView node) {
    patch(node, LostConditions.patch(node, clock.instant()));
    LOG.warn(
        "Node {} has sent no heartbeat for its grace period, and is marked Unknown", node.name());
    if (node.isReady()) {
      events.normal(
          NodeView.KIND,
          node,
          "NodeNotReady",
          "Node " + node.name() + " status is now: NodeNotReady");
    }
  }

  private void beginEviction(NodeView node, Instant now) {
    try {
      retaint(node, Eviction.BEGIN, now);
      metrics.tainted(Zone.of(node));
    } catch (ApiException e) {
      // Any other write may have landed, and a node that is always refused must not stop its line.
      if (!e.isConflict()) {
        endTurn(node);
      }
      throw e;
    }
    endTurn(node);
  }

  private void endTurn(NodeView node) {
    lines.served(node.name(), Zone.of(node), clock.instant()).map(Key::of).ifPresent(queue::add);
  }

  /** A patch replaces the whole list of taints, so it names the version that it was decided on. */
  private void retaint(NodeView node, Eviction eviction, Instant now) {
    List<NodeTaint> taints = NodeTaints.next(node, eviction, now);
    Map<String, String> labels = missingBetaLabels(node);
    if (!taints.equals(node.taints()) || !labels.isEmpty()) {
      Json metadata = node.unchanged().with("labels", labels.isEmpty() ? null : labels);
      Json spec =
          Json.of(
              taints.equals(node.taints())
                  ? Map.of()
                  : Map.of("taints", taints.stream().map(NodeTaint::toJson).toList()));
      patch(node, Patch.merge(Map.of("metadata", metadata, "spec", spec)));
    }
  }

  private static Map<String, String> missingBetaLabels(NodeView node) {
    Map<String, String> labels = node.metadata().labels();
    Map<String, String> missing = new HashMap<>();
    for (String stable : List.of("kubernetes.io/os", "kubernetes.io/arch")) {
      String value = labels.get(stable);
      if (value != null && !value.equals(labels.get("beta." + stable))) {
        missing.put("beta." + stable, value);
      }
    }
    return missing;
  }

  private void patch(NodeView node, Patch patch) {
    try {
      writer.patch(NodeView.KIND, node.metadata().key(), patch);
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isNotFound()) {
        events.warning(
            NodeView.KIND,
            node,
            "FailedNodeUpdate",
            "Cannot set its conditions or taints: " + e.getMessage());
      }
      throw e;
    }
  }
}
