package dev.ballast.batch.job;

import dev.ballast.api.Events;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.support.SlowStart;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.time.Instant;
import java.util.Optional;
import javax.inject.Inject;

/** Writes a Job's status when it is due, and tells of what that write has changed. */
final class StatusPublisher {
  private final Writer writer;
  private final Events events;
  private final JobMetrics metrics;

  @Inject
  StatusPublisher(Writer writer, Events events, JobMetrics metrics) {
    this.writer = writer;
    this.events = events;
    this.metrics = metrics;
  }

  /**
   * Returns the server's copy. A write that may wait leaves its time in {@code memory}.
   *
   * @param began when the reconcile did, so that a slow webhook's time counts as waited
   */
  ManagedJob publish(ManagedJob job, JobStatus next, JobMemory memory, Instant began, Instant now) {
    Optional<Instant> due = StatusUrgency.patience(job, next).map(began::plus);
    if (due.isEmpty()) {
      memory.statusDue = null;
      var _ = writer.updateStatus(Kinds.JOB, job.model(), job.model(), Pace.SOON);
      return job;
    }
    Instant earliest =
        memory.statusDue != null && memory.statusDue.isBefore(due.get())
            ? memory.statusDue
            : due.get();
    memory.statusDue = earliest;
    Job stored = write(job, next, now.isBefore(earliest) ? Pace.SOON : Pace.NOW);
    if (stored.getStatus().equals(job.status())) {
      return job;
    }
    memory.statusDue = null;
    ManagedJob written = ManagedJob.of(stored);
    announce(job, written);
    metrics.written(job, written);
    return written;
  }

  private Job write(ManagedJob job, JobStatus next, Pace pace) {
    try {
      return writer.updateStatus(
          Kinds.JOB, job.model(), job.model().toBuilder().setStatus(next).build(), pace);
    } catch (ApiException e) {
      // Some patch releases of 1.32 to 1.34 do not let a resumed Job's startTime change.
      if (e.code() == 422
          && e.getMessage().contains("status.startTime")
          && job.status().hasStartTime()
          && !job.status().getStartTime().equals(next.getStartTime())) {
        return write(job, next.toBuilder().setStartTime(job.status().getStartTime()).build(), pace);
      }
      if (SlowStart.isFailure(e) && !e.isNotFound()) {
        events.warning(Kinds.JOB, job.model(), "FailedStatusUpdate", e.getMessage());
      }
      throw e;
    }
  }

  private void announce(ManagedJob before, ManagedJob after) {
    Job job = after.model();
    if (!before.wasSuspended() && after.wasSuspended()) {
      events.normal(Kinds.JOB, job, "Suspended", "Job suspended");
    } else if (before.wasSuspended() && !after.wasSuspended()) {
      events.normal(Kinds.JOB, job, "Resumed", "Job resumed");
    }
    if (!JobConditions.isComplete(job)) {
      JobConditions.finish(job)
          .ifPresent(it -> events.warning(Kinds.JOB, job, it.getReason(), it.getMessage()));
      return;
    }
    if (after.spec().hasCompletions()
        && after.status().getSucceeded() > after.spec().getCompletions()) {
      events.warning(
          Kinds.JOB,
          job,
          "TooManySucceededPods",
          "Too many succeeded pods running after completion count reached");
    }
    events.normal(Kinds.JOB, job, "Completed", "Job completed");
  }
}
