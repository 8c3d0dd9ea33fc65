package dev.ballast.apps.statefulset;

import dev.ballast.api.Events;
import dev.ballast.api.Flags;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.ControllerRevisions;
import dev.ballast.support.History;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import io.kubernetes.client.proto.V1Apps.StatefulSetStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.inject.Inject;

/** Takes a StatefulSet's next {@link Step}, and keeps its status and history true. */
final class StatefulSetReconciler implements Reconciler<StatefulSet> {
  private final ControllerRevisions<StatefulSet> revisions;
  private final Members members;
  private final StatefulPods pods;
  private final VolumeClaims claims;
  private final Memory<FailedPods> failedPods;
  private final Predicate<Pod> neverStarted;
  private final boolean honoursMaxUnavailable;
  private final Writer writer;
  private final Events events;
  private final WorkQueue queue;
  private final InstantSource clock;

  @Inject
  StatefulSetReconciler(
      ControllerRevisions<StatefulSet> revisions,
      Members members,
      StatefulPods pods,
      VolumeClaims claims,
      Memory<FailedPods> failedPods,
      Reader reader,
      Writer writer,
      Events events,
      WorkQueue queue,
      Flags flags,
      InstantSource clock) {
    this.revisions = revisions;
    this.members = members;
    this.pods = pods;
    this.claims = claims;
    this.failedPods = failedPods;
    this.neverStarted = StuckPods.neverStarted(reader);
    this.honoursMaxUnavailable = StatefulSetController.MAX_UNAVAILABLE.isOn(flags);
    this.writer = writer;
    this.events = events;
    this.queue = queue;
    this.clock = clock;
  }

  @Override
  public Result reconcile(StatefulSet object) {
    StatefulSpec set = StatefulSpec.of(object);
    StatefulSetStatus status = object.getStatus();
    if (set.metadata().isDeleting()) {
      return publish(
          observe(set, status.getCurrentRevision(), status.getUpdateRevision()),
          status.getCollisionCount());
    }
    History history = revisions.sync(object, set.asSubject());
    members.claim(set);
    String current = history.namedOrLatest(status.getCurrentRevision()).name();
    Replicas replicas = observe(set, current, history.latest().name());
    FailedPods failed = failedPods.of(set.metadata());
    failed.observe(replicas, (pod, wait) -> reportFailure(set, pod, wait));

    RuntimeException error = null;
    try {
      act(replicas, history, failed);
    } catch (RuntimeException e) {
      error = e;
    }
    Result again =
        publish(observe(set, current, replicas.update()), history.collisionCount())
            .or(replicas.nextAvailability())
            .or(failed.nextEnd(replicas.now()));
    // Also after an error, or a template that is edited again and again would pile up revisions.
    revisions.delete(expired(replicas, history));
    if (error != null) {
      if (again instanceof Result.Again(Instant time)) {
        queue.addAfter(set.metadata().key(), clock.instant().until(time));
      }
      throw error;
    }
    return again;
  }

  private void act(Replicas replicas, History history, FailedPods failed) {
    StatefulSpec set = replicas.set();
    if (!set.rolls() && !set.strategy().equals("OnDelete") && !set.isObserved()) {
      events.warning(
          Kinds.STATEFUL_SET,
          set.object(),
          "UnknownStrategy",
          "The update strategy %s is not supported, so pods are updated only when deleted"
              .formatted(set.strategy()));
    }
    Step step =
        Step.next(
            replicas,
            new Step.Circumstances(
                pod -> failed.isBackingOff(pod, replicas.now()),
                neverStarted,
                honoursMaxUnavailable));
    boolean scalingDown = step.phase() == Step.Phase.SCALE_DOWN;
    if (scalingDown) {
      // A claim that is to go with its pod must name the pod while it is still there.
      claims.maintain(replicas, true);
    }
    // A stuck pod that has changed meanwhile may have recovered.
    boolean stuck = step.phase() == Step.Phase.REPLACE_STUCK;
    try {
      pods.delete(
          set, step.delete(), stuck ? Deletion.BACKGROUND.ifUnchanged() : Deletion.BACKGROUND);
      pods.create(replicas, history, step.create());
    } finally {
      if (!scalingDown) {
        claims.maintain(replicas, false);
      }
    }
    if (stuck) {
      events.normal(
          Kinds.STATEFUL_SET,
          set.object(),
          "ReplacedStuckPod",
          "Deleted pod %s, which was not ready and had an outdated template"
              .formatted(step.delete().getFirst().metadata().name()));
    }
    if (!step.acts()) {
      pods.relabel(replicas);
    }
  }

  /** The oldest revisions beyond the limit, which counts only those that nothing uses. */
  static List<Revision> expired(Replicas replicas, History history) {
    int limit = replicas.set().object().getSpec().getRevisionHistoryLimit();
    if (limit < 0 || history.older().size() <= limit) {
      return List.of();
    }
    Set<String> used =
        replicas.pods().values().stream().map(Replicas::revisionOf).collect(Collectors.toSet());
    List<Revision> unused =
        history.older().stream()
            .filter(it -> !used.contains(it.name()) && !it.name().equals(replicas.current()))
            .toList();
    return unused.subList(0, Math.max(0, unused.size() - limit));
  }

  private Replicas observe(StatefulSpec set, String current, String update) {
    return Replicas.of(set, members.ownedBy(set), current, update, clock.instant());
  }

  private Result publish(Replicas replicas, int collisionCount) {
    StatefulSet object = replicas.set().object();
    StatefulSetStatus next = StatefulStatus.of(replicas, collisionCount);
    StatefulSet written =
        next.equals(object.getStatus()) ? object : object.toBuilder().setStatus(next).build();
    writer.updateStatus(
        Kinds.STATEFUL_SET, object, written, StatefulStatus.pace(replicas.set(), next));
    return replicas.nextAvailability();
  }

  private void reportFailure(StatefulSpec set, Pod pod, Duration wait) {
    Pod.Trouble trouble = pod.trouble();
    String cause =
        trouble == null ? "" : " (%s: %s)".formatted(trouble.reason(), trouble.message());
    events.warning(
        Kinds.STATEFUL_SET,
        set.object(),
        "RecreatingFailedPod",
        "Pod %s ended at once%s, and is made again after %d s"
            .formatted(pod.metadata().name(), cause, wait.toSeconds()));
  }
}
