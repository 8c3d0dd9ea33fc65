package dev.ballast.node.eviction;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.node.eviction.Countdown.Deadline;
import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.RecentRead;
import dev.ballast.node.model.Resident;
import dev.ballast.support.Conditions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import javax.inject.Inject;

/**
 * Runs each pod's {@link Countdown}, and deletes the pod when it runs out. Everything is decided
 * again at that moment: on a fresh read of the node, and for the very version of the pod.
 */
final class Evictor implements Reconciler<Key> {
  private static final String REASON = "TaintManagerEviction";
  private static final double[] DELAYS = {
    0.005, 0.025, 0.1, 0.5, 1, 2.5, 10, 30, 60, 120, 180, 240
  };

  private record Timed(String uid, Countdown countdown) {}

  private final Map<Key, Timed> timed = new ConcurrentHashMap<>();
  private final Cache<Resident> pods;
  private final Cache<NodeView> nodes;
  private final InheritedTaints inherited;
  private final Memory<RecentRead<List<NodeTaint>>> freshTaints;
  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;
  private final DoubleConsumer deletions;
  private final Metrics.Histogram delays;
  private final WorkQueue queue;

  @Inject
  Evictor(Term term, InheritedTaints inherited) {
    pods = term.caches().of(Resident.KIND);
    nodes = term.caches().of(NodeView.KIND);
    this.inherited = inherited;
    freshTaints = term.memory(NodeView.KIND, RecentRead::new);
    reader = term.reader();
    writer = term.writer();
    events = term.events();
    clock = term.clock();
    deletions =
        term.metrics()
            .counter("taint_eviction_controller_pod_deletions_total", "Pods deleted for a taint");
    delays =
        term.metrics()
            .histogram(
                "taint_eviction_controller_pod_deletion_duration_seconds",
                "From a pod's deadline to its deletion",
                DELAYS,
                List.of());
    queue = term.loops().keyed("noexec_taint_pod", this);
    pods.onChange(change -> {
      if (taintedNodeOf(change.latest()).isPresent()
          || timed.containsKey(change.latest().metadata().key())) {
        judge(change.latest());
      }
    });
  }

  void judge(Resident pod) {
    queue.add(pod.metadata().key());
  }

  private Optional<NodeView> taintedNodeOf(Resident pod) {
    return nodes.get(Key.of(pod.node())).filter(node -> !node.noExecuteTaints().isEmpty());
  }

  @Override
  public Result reconcile(Key key) {
    Resident pod = pods.get(key).filter(it -> !it.metadata().isDeleting()).orElse(null);
    if (pod == null) {
      timed.remove(key);
      return Result.done();
    }
    NodeView node = taintedNodeOf(pod).orElse(null);
    if (node == null) {
      count(pod, _ -> Countdown.NONE);
      return Result.done();
    }
    Optional<Deadline> deadline = count(pod, node, node.noExecuteTaints());
    if (deadline.filter(this::hasPassed).isEmpty()) {
      return deadline.map(it -> Result.againAt(it.time())).orElse(Result.done());
    }
    // The watch may be hiding that the taint was withdrawn. If this read fails, nothing is deleted.
    List<NodeTaint> fresh =
        freshTaints.of(node.metadata()).get(node, clock, () -> readTaints(node));
    Optional<Deadline> confirmed = count(pod, node, fresh).filter(this::hasPassed);
    confirmed.ifPresent(it -> evict(pod, it));
    return confirmed.isPresent() ? Result.done() : Result.retry();
  }

  private boolean hasPassed(Deadline deadline) {
    return !deadline.time().isAfter(clock.instant());
  }

  private Optional<Deadline> count(Resident pod, NodeView node, List<NodeTaint> taints) {
    return count(pod, last -> last.next(pod, taints, inherited.of(node), clock.instant()));
  }

  private Optional<Deadline> count(Resident pod, UnaryOperator<Countdown> step) {
    Metadata metadata = pod.metadata();
    Timed known = timed.get(metadata.key());
    Countdown last =
        known != null && known.uid().equals(metadata.uid()) ? known.countdown() : Countdown.NONE;
    Countdown next = step.apply(last);
    timed.compute(
        metadata.key(), (_, _) -> next.clocks().isEmpty() ? null : new Timed(metadata.uid(), next));
    if (last.deadline().isPresent() && next.deadline().isEmpty()) {
      events.normal(Resident.KIND, pod, REASON, "Cancelling deletion of Pod " + metadata.key());
    }
    return next.deadline();
  }

  private List<NodeTaint> readTaints(NodeView node) {
    return reader
        .get(NodeView.KIND, node.metadata().key())
        .filter(it -> it.metadata().uid().equals(node.metadata().uid()))
        .map(NodeView::noExecuteTaints)
        .orElse(List.of());
  }

  private void evict(Resident pod, Deadline deadline) {
    Key key = pod.metadata().key();
    try {
      Metadata marked = pod.doomed() ? pod.metadata() : doom(pod);
      if (writer.delete(Resident.KIND.type(), marked, Deletion.BACKGROUND.ifUnchanged())) {
        events.normal(Resident.KIND, pod, REASON, "Marking for deletion Pod " + key);
        deletions.accept(1);
        delays.observe(Duration.between(deadline.time(), clock.instant()).toMillis() / 1000.0);
      }
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isNotFound()) {
        events.warning(
            Resident.KIND,
            pod,
            "FailedTaintEviction",
            "It does not tolerate %s, but cannot be deleted: %s"
                .formatted(deadline.taint(), e.getMessage()));
      }
      throw e;
    }
  }

  /** Sets the condition by which a Job's failure policy knows that the pod was not at fault. */
  private Metadata doom(Resident pod) {
    Json condition =
        Json.of(
                Map.of(
                    "type", "DisruptionTarget", "status", Conditions.TRUE, "reason", Resident.DOOM))
            .with("message", "Taint manager: deleting due to NoExecute taint")
            .with("observedGeneration", pod.metadata().generation())
            .with("lastTransitionTime", clock.instant());
    Metadata written =
        writer.patch(Resident.KIND, pod.metadata().key(), pod.setting(condition)).metadata();
    // A dry run answers with nothing.
    return written.uid().isEmpty() ? pod.metadata() : written;
  }
}
