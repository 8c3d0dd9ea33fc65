package dev.ballast.apps.daemonset;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.ControllerRevisions;
import dev.ballast.support.History;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import io.kubernetes.client.proto.V1Apps.DaemonSetStatus;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;

/** Keeps one pod of a DaemonSet on each node that fits, and its status and history true. */
final class DaemonSetReconciler implements Reconciler<DaemonSet> {
  private static final Kind<DaemonSet> KIND = Kinds.DAEMON_SET;

  private final ControllerRevisions<DaemonSet> revisions;
  private final Ledgers ledgers;
  private final DaemonPods pods;
  private final NodeView nodes;
  private final Memory<HeldRollout> heldRollouts;
  private final Writer writer;
  private final Events events;
  private final WorkQueue queue;
  private final InstantSource clock;

  @Inject
  DaemonSetReconciler(
      ControllerRevisions<DaemonSet> revisions,
      Ledgers ledgers,
      DaemonPods pods,
      NodeView nodes,
      Memory<HeldRollout> heldRollouts,
      Writer writer,
      Events events,
      WorkQueue queue,
      InstantSource clock) {
    this.revisions = revisions;
    this.ledgers = ledgers;
    this.pods = pods;
    this.nodes = nodes;
    this.heldRollouts = heldRollouts;
    this.writer = writer;
    this.events = events;
    this.queue = queue;
    this.clock = clock;
  }

  @Override
  public Result reconcile(DaemonSet object) {
    Metadata metadata = Metadata.of(object.getMetadata());
    Selector selector = Selector.of(object.getSpec().getSelector());
    if (metadata.isDeleting()) {
      forget(metadata.key());
      return Result.done();
    }
    if (selector.requirements().isEmpty()) {
      events.warning(
          KIND,
          object,
          "SelectingAll",
          "This daemon set is selecting all pods. A non-empty selector is required.");
      return Result.done();
    }
    History history =
        revisions.sync(
            object,
            new ControllerRevisions.Subject(
                metadata,
                selector,
                object.getSpec().getTemplate(),
                object.getStatus().getCollisionCount(),
                ""));
    TrackedSet set =
        ledgers.of(
            object,
            Stream.concat(history.synonyms().stream(), Stream.of(history.latest()))
                .map(DaemonSpec::hashOf)
                .toList());

    RuntimeException error = null;
    try {
      pods.sync(object, set);
      trim(object, set, history);
    } catch (RuntimeException e) {
      error = e;
    }
    publish(object, set.ledger(), history);
    Result again =
        heldRollouts
            .of(metadata)
            .review(
                set.ledger(),
                nodes::newest,
                clock.instant(),
                it -> events.warning(KIND, object, "RolloutHeld", it))
            .or(set.ledger().nextDue());
    if (error != null) {
      if (set.ledger().nextDue() instanceof Result.Again(Instant time)) {
        queue.addAfter(metadata.key(), clock.instant().until(time));
      }
      throw error;
    }
    return again;
  }

  @Override
  public void forget(Key key) {
    ledgers.forget(key);
  }

  private void trim(DaemonSet object, TrackedSet set, History history) {
    List<Revision> duplicates =
        history.synonyms().stream()
            .filter(it -> it.data().equals(history.latest().data()))
            .toList();
    if (!duplicates.isEmpty()) {
      pods.relabel(set, duplicates);
      revisions.delete(duplicates);
      return;
    }
    // Revisions that pods still have count against the limit, but stay.
    int excess = history.older().size() - object.getSpec().getRevisionHistoryLimit();
    revisions.delete(
        history.older().stream()
            .filter(it -> !set.ledger().hasPodsOf(DaemonSpec.hashOf(it)))
            .limit(Math.max(0, excess))
            .toList());
  }

  private void publish(DaemonSet object, NodeLedger ledger, History history) {
    DaemonSetStatus next = DaemonStatus.of(object, ledger.counts(), history.collisionCount());
    DaemonSet written =
        next.equals(object.getStatus()) ? object : object.toBuilder().setStatus(next).build();
    writer.updateStatus(KIND, object, written, DaemonStatus.pace(object.getStatus(), next));
  }
}
