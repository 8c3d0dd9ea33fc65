package dev.ballast.batch.job;

import dev.ballast.api.object.Timestamps;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Batch.JobCondition;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import io.kubernetes.client.proto.V1Batch.UncountedTerminatedPods;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Works out a Job's next status. One write both counts the released pods and lists the next. */
final class NextStatus {
  /** Keeps the status small, as upstream does. */
  static final int MOST_LISTED = 500;

  private NextStatus() {}

  /**
   * The status that the tally calls for.
   *
   * @param start when the Job started or resumed, if the status does not say
   * @param mayFinish false while something that the tally cannot show keeps the Job open
   */
  static JobStatus of(
      Tally tally, Optional<Ending> ending, Instant start, boolean mayFinish, Instant now) {
    ManagedJob job = tally.job();
    JobStatus.Builder next =
        job.status().toBuilder()
            .setActive(tally.active().size())
            .setReady(tally.ready())
            .setTerminating(tally.terminating().size());
    count(next, tally, Uncounted.of(tally, ending));

    var conditions =
        Conditions.of(job.status().getConditionsList(), JobCondition.getDefaultInstance(), now);
    if (!job.spec().getSuspend() && !next.hasStartTime()) {
      next.setStartTime(Timestamps.of(start));
    }
    if (ending.isPresent()) {
      Ending end = ending.get();
      conditions.set(end.targetType(), Conditions.TRUE, end.reason(), end.message());
      if (mayFinish
          && tally.pods().stream().allMatch(pod -> pod.isFinished() && !pod.isTracked())) {
        finish(next, conditions, job, end, start, now);
      }
    } else if (!job.metadata().isDeleting()) {
      if (job.spec().getSuspend()) {
        conditions.set(JobConditions.SUSPENDED, Conditions.TRUE, "JobSuspended", "Job suspended");
      } else if (job.wasSuspended()) {
        conditions.set(JobConditions.SUSPENDED, Conditions.FALSE, "JobResumed", "Job resumed");
        next.setStartTime(Timestamps.of(start));
      }
    }
    return next.clearConditions().addAllConditions(conditions.list()).build();
  }

  private static void count(JobStatus.Builder next, Tally tally, Uncounted uncounted) {
    Set<String> tracked =
        tally.pods().stream()
            .filter(JobPod::isTracked)
            .map(JobPod::uid)
            .collect(Collectors.toSet());
    UncountedTerminatedPods before = next.getUncountedTerminatedPods();
    UncountedTerminatedPods.Builder listed = before.toBuilder().clearSucceeded().clearFailed();
    before.getSucceededList().stream().filter(tracked::contains).forEach(listed::addSucceeded);
    before.getFailedList().stream().filter(tracked::contains).forEach(listed::addFailed);
    next.setSucceeded(
        next.getSucceeded() + before.getSucceededCount() - listed.getSucceededCount());
    next.setFailed(next.getFailed() + before.getFailedCount() - listed.getFailedCount());

    if (tally.job().isIndexed()) {
      next.setCompletedIndexes(tally.completedIndexes().toString()).setSucceeded(tally.succeeded());
    } else {
      tally.newSuccesses().stream()
          .limit(room(listed))
          .map(JobPod::uid)
          .forEach(listed::addSucceeded);
    }
    if (tally.job().limitsEachIndex()) {
      next.setFailedIndexes(tally.failedIndexes().toString());
    }
    uncounted.failures().stream().limit(room(listed)).map(JobPod::uid).forEach(listed::addFailed);
    next.setUncountedTerminatedPods(listed);
  }

  private static int room(UncountedTerminatedPods.Builder listed) {
    return Math.max(0, MOST_LISTED - listed.getSucceededCount() - listed.getFailedCount());
  }

  private static void finish(
      JobStatus.Builder next,
      Conditions<JobCondition> conditions,
      ManagedJob job,
      Ending end,
      Instant start,
      Instant now) {
    conditions.set(end.finalType(), Conditions.TRUE, end.reason(), end.message());
    if (!next.hasStartTime() && !needsNoStartTime(job)) {
      next.setStartTime(Timestamps.of(start));
    }
    if (end.success()) {
      // Another manager's clock may have been ahead of ours.
      Instant started = Timestamps.read(next.getStartTime());
      next.setCompletionTime(Timestamps.of(now.isBefore(started) ? started : now));
    }
  }

  /** The server lets no other Job finish without a {@code startTime}. */
  static boolean needsNoStartTime(ManagedJob job) {
    return job.spec().getSuspend()
        && job.spec().hasCompletions()
        && job.spec().getCompletions() == 0;
  }
}
