package dev.ballast.batch.job;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.WorkQueue;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.inject.Inject;

/**
 * Runs a Job's pods, and counts each one's result exactly once.
 *
 * <p>Counting has upstream's three steps, so either manager can go on from any of them: list the
 * finished pod's UID in the status, remove its finalizer, and move the UID into a counter. The last
 * step may wait, and then shares a write with the first step of other pods. A pod is released only
 * when the <em>server's</em> copy of the Job accounts for it.
 *
 * <p>Each write carries the version of the Job that its numbers came from, and the caches hold our
 * own writes. So a pod is never seen released beside a Job that lacks its result.
 */
final class JobReconciler implements Reconciler<Job> {
  private final Members members;
  private final PodWrites writes;
  private final StatusPublisher status;
  private final Memory<JobMemory> memories;
  private final JobMetrics metrics;
  private final Events events;
  private final WorkQueue queue;
  private final InstantSource clock;

  @Inject
  JobReconciler(
      Members members,
      PodWrites writes,
      StatusPublisher status,
      Memory<JobMemory> memories,
      JobMetrics metrics,
      Events events,
      WorkQueue queue,
      InstantSource clock) {
    this.members = members;
    this.writes = writes;
    this.status = status;
    this.memories = memories;
    this.metrics = metrics;
    this.events = events;
    this.queue = queue;
    this.clock = clock;
  }

  @Override
  public Result reconcile(Job model) {
    if (ManagedJob.isForeign(model) || JobConditions.isFinished(model)) {
      return Result.done();
    }
    ManagedJob job = ManagedJob.of(model);
    if (!job.isIndexed() && !job.completionMode().equals(ManagedJob.NON_INDEXED)) {
      events.warning(
          Kinds.JOB,
          model,
          "UnknownCompletionMode",
          "Skipped Job sync because completion mode " + job.completionMode() + " is unknown");
      return Result.done();
    }
    var sync = new Sync(clock.instant());
    try {
      reconcile(job, memories.of(job.metadata()), sync);
    } catch (RuntimeException e) {
      sync.note(Optional.of(e));
    }
    metrics.synced(job, sync, clock.instant());
    if (sync.error == null) {
      return sync.again;
    }
    if (sync.again instanceof Result.Again(Instant time) && time.isAfter(clock.instant())) {
      queue.addAfter(job.metadata().key(), clock.instant().until(time));
    }
    throw sync.error;
  }

  private void reconcile(ManagedJob job, JobMemory memory, Sync sync) {
    Instant start = memory.start(job, clock.instant());
    if (Ending.recordedIn(job).isEmpty()) {
      sync.wakeAt(Ending.deadline(job, start));
    }
    trackSpared(job, memory.spared);
    Tally tally = observe(job, members.claim(job), memory);
    if (!job.metadata().isDeleting()
        && Ending.of(tally, start, clock.instant()).isEmpty()
        && resize(tally, memory, sync)) {
      tally = observe(job, members.of(job), memory);
    }

    ManagedJob stored = publish(tally, start, memory, sync);

    List<JobPod> pods = stop(stored, tally.active(), memory, sync) ? members.of(job) : tally.pods();
    var accounted = new Tally(stored, pods);
    List<JobPod> releasable = Uncounted.releasable(accounted);
    if (!releasable.isEmpty()) {
      releasable.forEach(pod -> memory.spared.remove(pod.uid()));
      sync.note(writes.release(accounted, releasable));
      publish(observe(stored, members.of(job), memory), start, memory, sync);
    }
  }

  /** Returns the server's copy of the Job, which lacks a status that may wait. */
  private ManagedJob publish(Tally tally, Instant start, JobMemory memory, Sync sync) {
    ManagedJob job = tally.job();
    Instant now = clock.instant();
    Optional<Ending> ending = Ending.of(tally, start, now);
    if (ending.isPresent()) {
      settleCreates(job, memory.unanswered, sync);
    }
    JobStatus next = NextStatus.of(tally, ending, start, memory.mayFinish(job), now);
    ManagedJob stored = status.publish(job, next, memory, sync.began, now);
    sync.wakeAt(Optional.ofNullable(memory.statusDue).filter(now::isBefore));
    return stored;
  }

  private static Tally observe(ManagedJob job, List<JobPod> pods, JobMemory memory) {
    var tally = new Tally(job, pods);
    memory.backoff.observe(tally);
    memory.unanswered.observe(pods);
    return tally;
  }

  /** A pod that finished between losing its finalizer and its deletion still has a result. */
  private void trackSpared(ManagedJob job, Set<String> spared) {
    if (spared.isEmpty()) {
      return;
    }
    List<JobPod> pods =
        members.all(job).stream()
            .filter(pod -> spared.contains(pod.uid()) && !pod.metadata().isDeleting())
            .toList();
    Optional<RuntimeException> error =
        writes.track(pods.stream().filter(pod -> pod.isFinished() && !pod.isTracked()).toList());
    if (error.isPresent()) {
      throw error.get();
    }
    spared.retainAll(
        pods.stream().filter(JobPod::isActive).map(JobPod::uid).collect(Collectors.toSet()));
  }

  /** Returns whether it sent any request. */
  private boolean resize(Tally tally, JobMemory memory, Sync sync) {
    Resize resize = Resize.of(tally, memory.backoff.end(), clock.instant());
    sync.again = sync.again.or(resize.again());
    if (!resize.surplus().isEmpty()) {
      sync.action = Sync.PODS_DELETED;
      sync.note(writes.withdraw(tally.job(), resize.surplus(), memory.spared));
      return true;
    }
    List<JobPod> untracked = tally.active().stream().filter(pod -> !pod.isTracked()).toList();
    if (!untracked.isEmpty()) {
      sync.note(writes.track(untracked));
    }
    if (!resize.vacancies().isEmpty()) {
      sync.action = Sync.PODS_CREATED;
      sync.note(writes.create(tally, resize.vacancies(), memory.unanswered));
    }
    return !untracked.isEmpty() || !resize.vacancies().isEmpty();
  }

  private void settleCreates(ManagedJob job, UnansweredCreates unanswered, Sync sync) {
    Instant now = clock.instant();
    if (unanswered.deadline().filter(it -> !now.isBefore(it)).isPresent()) {
      unanswered.settle(members.listed(job), now);
    }
    sync.wakeAt(unanswered.deadline());
  }

  /**
   * Deletes the active pods of a Job whose ending the server has. Returns whether there were any.
   */
  private boolean stop(ManagedJob stored, List<JobPod> active, JobMemory memory, Sync sync) {
    Optional<Ending> ending = Ending.recordedIn(stored);
    if (ending.isEmpty() || active.isEmpty() || stored.metadata().isDeleting()) {
      return false;
    }
    sync.action = Sync.PODS_DELETED;
    sync.note(
        ending.get().success()
            ? writes.withdraw(stored, active, memory.spared)
            : writes.delete(stored, active));
    return true;
  }
}
