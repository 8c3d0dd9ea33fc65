package dev.ballast.node.lifecycle;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.RecentRead;
import dev.ballast.node.model.Resident;
import dev.ballast.support.Conditions;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Keeps one rule: no pod is Ready on a node that is Unknown, until its kubelet is heard again. That
 * takes a lost node's pods out of their Services. Only a kubelet makes a pod ready again.
 */
final class PodReadiness implements Reconciler<Key> {
  private final Cache<Resident> pods;
  private final Cache<NodeView> nodes;
  private final Heartbeats heartbeats;
  private final Memory<RecentRead<Boolean>> stillUnknown;
  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;
  private final WorkQueue queue;

  @Inject
  PodReadiness(Term term, Heartbeats heartbeats) {
    pods = term.caches().of(Resident.KIND);
    nodes = term.caches().of(NodeView.KIND);
    this.heartbeats = heartbeats;
    stillUnknown = term.memory(NodeView.KIND, RecentRead::new);
    reader = term.reader();
    writer = term.writer();
    events = term.events();
    clock = term.clock();
    queue = term.loops().keyed("node_lifecycle_controller_pods", this);
    pods.onChange(change -> {
      Resident pod = change.after();
      if (pod != null && unknownNodeOf(pod).isPresent()) {
        queue.add(pod.metadata().key());
      }
    });
  }

  /** Queues the ready pods of a node, if it is silent. */
  void review(NodeView node) {
    if (heartbeats.isSilent(node)) {
      pods.by(Resident.BY_NODE, node.name()).stream()
          .filter(Resident::ready)
          .forEach(pod -> queue.add(pod.metadata().key()));
    }
  }

  private Optional<NodeView> unknownNodeOf(Resident pod) {
    return pod.ready()
        ? nodes.get(Key.of(pod.node())).filter(NodeView::isUnknown)
        : Optional.empty();
  }

  @Override
  public Result reconcile(Key key) {
    Optional<Resident> pod = pods.get(key);
    Optional<NodeView> silent = pod.flatMap(this::unknownNodeOf).filter(heartbeats::isSilent);
    if (pod.isEmpty() || silent.isEmpty()) {
      return Result.done();
    }
    NodeView node = silent.get();
    if (!stillUnknown.of(node.metadata()).get(node, clock, () -> confirm(node))) {
      return Result.retry();
    }
    if (heartbeats.isSilent(node)) {
      markNotReady(pod.get());
    }
    return Result.done();
  }

  private boolean confirm(NodeView node) {
    heartbeats.refresh(node);
    return reader.get(NodeView.KIND, node.metadata().key()).filter(NodeView::isUnknown).isPresent();
  }

  private void markNotReady(Resident pod) {
    var notReady =
        Map.of("type", "Ready", "status", Conditions.FALSE, "lastTransitionTime", clock.instant());
    try {
      writer.patch(Resident.KIND, pod.metadata().key(), pod.setting(Json.of(notReady)));
      events.warning(Resident.KIND, pod, "NodeNotReady", "Node is not ready");
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return;
      }
      if (!e.isConflict()) {
        events.warning(
            Resident.KIND,
            pod,
            "NodeNotReady",
            "Its node is lost, but it cannot be marked not ready: " + e.getMessage());
      }
      throw e;
    }
  }
}
