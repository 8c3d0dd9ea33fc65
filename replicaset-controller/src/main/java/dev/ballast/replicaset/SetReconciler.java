package dev.ballast.replicaset;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.object.Pod;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.replicaset.Resizes.Failed;
import dev.ballast.replicaset.Resizes.Progress;
import dev.ballast.replicaset.Sizing.Size;
import dev.ballast.support.PodAction;
import dev.ballast.support.PodOutcome;
import dev.ballast.support.PodRequests;
import dev.ballast.support.PodRequests.NewPod;
import dev.ballast.support.SlowStart;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/** Keeps a set's pods at its size, and its status true. */
final class SetReconciler<T> implements Reconciler<T> {
  private final SetKind<T> kind;
  private final Memory<SetMemory> memories;
  private final Members<T> members;
  private final Sizing sizing;
  private final Resizes resizes;
  private final PodRequests requests;
  private final StatusPublisher<T> status;
  private final Events events;
  private final WorkQueue queue;
  private final InstantSource clock;

  @Inject
  SetReconciler(
      SetKind<T> kind,
      Term term,
      Members<T> members,
      Sizing sizing,
      Resizes resizes,
      PodRequests requests,
      StatusPublisher<T> status,
      Events events,
      WorkQueue queue,
      InstantSource clock) {
    this.kind = kind;
    this.memories = term.memory(kind.kind(), SetMemory::new);
    this.members = members;
    this.sizing = sizing;
    this.resizes = resizes;
    this.requests = requests;
    this.status = status;
    this.events = events;
    this.queue = queue;
    this.clock = clock;
  }

  @Override
  public Result reconcile(T object) {
    PodSet set = kind.read(object);
    SetMemory memory = memories.of(set.metadata());
    Progress progress = resizes.collect(set.metadata(), memory);
    List<Pod> pods = members.claim(set);
    Size size = sizing.of(set, memory, pods, clock.instant());
    if (progress.failed().isEmpty() && resize(object, set, memory, pods, size, progress)) {
      progress = resizes.collect(set.metadata(), memory);
      pods = members.of(set);
    }

    Instant now = clock.instant();
    long observed = size.held() ? set.status().observedGeneration() : progress.generation();
    Optional<ReplicaFailure> failure = failure(object, set, progress);
    Result again =
        status.publish(object, set, memory, pods, observed, failure, now).or(size.again());
    if (progress.failed().isPresent()) {
      if (again instanceof Result.Again(Instant time)) {
        queue.addAfter(set.metadata().key(), now.until(time));
      }
      throw progress.failed().get().error();
    }
    return again;
  }

  /** Returns whether it sent any request. */
  private boolean resize(
      T object, PodSet set, SetMemory memory, List<Pod> pods, Size size, Progress progress) {
    List<Pod> active = pods.stream().filter(Pod::isActive).toList();
    int missing = size.least() - active.size();
    int surplus = Math.min(active.size() - size.most(), PodRequests.BURST);
    PodAction action = missing > 0 ? PodAction.CREATE : PodAction.DELETE;
    if ((missing <= 0 && surplus <= 0)
        || set.metadata().isDeleting()
        || progress.underWay().contains(action)) {
      return false;
    }
    resizes.run(
        set,
        memory,
        action,
        () -> {
          PodOutcome outcome =
              switch (action) {
                case CREATE ->
                    requests.create(
                        Collections.nCopies(missing, new NewPod(set.newPod())),
                        () -> members.missing(set, size.least()));
                case DELETE ->
                    requests.delete(
                        DeletionOrder.first(surplus, active, members.related(set), clock.instant())
                            .stream()
                            .map(Pod::metadata)
                            .toList());
              };
          if (!outcome.pods().isEmpty()) {
            queue.progressed(set.metadata().key());
          }
          outcome.reportSuccess(events, kind.kind(), object);
          outcome.rethrow();
        });
    return true;
  }

  /** A failure stands until a run of its direction ends without one, or none is needed. */
  private Optional<ReplicaFailure> failure(T object, PodSet set, Progress progress) {
    if (progress.failed().isEmpty()) {
      return set.status().failure().filter(_ -> !progress.underWay().isEmpty());
    }
    Failed failed = progress.failed().get();
    if (!SlowStart.isFailure(failed.error())) {
      return set.status().failure();
    }
    PodAction action = failed.action();
    String error = String.valueOf(failed.error().getMessage());
    ReplicaFailure failure = ReplicaFailure.after(set, action.failureReason, error);
    events.warning(kind.kind(), object, failure.reason(), action.failurePrefix + failure.message());
    return Optional.of(failure);
  }
}
