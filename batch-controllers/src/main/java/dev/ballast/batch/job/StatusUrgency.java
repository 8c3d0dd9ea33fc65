package dev.ballast.batch.job;

import io.kubernetes.client.proto.V1Batch.JobSpec;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How long a change to a Job's status may wait for others to join it. */
final class StatusUrgency {
  // Each is short of its promise, of 1 s or 5 s, by the time that the write may take.
  static final Duration AWAITED = Duration.ofMillis(800);
  static final Duration PROGRESS = Duration.ofMillis(4200);

  private StatusUrgency() {}

  /** Empty if nothing has changed. */
  static Optional<Duration> patience(ManagedJob job, JobStatus next) {
    JobStatus current = job.status();
    boolean recordsResults = recordsResults(current, next);
    boolean starts = !hasStarted(job, current) && hasStarted(job, next);
    boolean newStartTime = !current.getStartTime().equals(next.getStartTime());
    if (!current.getConditionsList().equals(next.getConditionsList())
        || (current.getActive() > 0 && next.getActive() == 0)
        || (newStartTime && job.spec().hasActiveDeadlineSeconds())
        || (starts && next.getSucceeded() > current.getSucceeded())
        || (recordsResults && isWindingUp(job, next))) {
      return Optional.of(Duration.ZERO);
    }
    if (starts || recordsResults) {
      return Optional.of(AWAITED);
    }
    return newStartTime || !counts(current).equals(counts(next))
        ? Optional.of(PROGRESS)
        : Optional.empty();
  }

  /** Whether finished pods wait for this write, to be released. */
  private static boolean recordsResults(JobStatus current, JobStatus next) {
    return !listed(current).containsAll(listed(next))
        || !current.getCompletedIndexes().equals(next.getCompletedIndexes())
        || !current.getFailedIndexes().equals(next.getFailedIndexes());
  }

  /** Whether waiting could gather no more results, or would hold up the Job's end. */
  private static boolean isWindingUp(ManagedJob job, JobStatus next) {
    return job.metadata().isDeleting()
        || Ending.recordedIn(job).isPresent()
        || listed(next).size() >= NextStatus.MOST_LISTED;
  }

  /** What Kueue and JobSet take as the sign that a Job has started. */
  private static boolean hasStarted(ManagedJob job, JobStatus status) {
    JobSpec spec = job.spec();
    int needed =
        spec.hasCompletions()
            ? Math.min(spec.getParallelism(), spec.getCompletions())
            : spec.getParallelism();
    return status.getReady() + status.getSucceeded() >= needed;
  }

  private static Set<String> listed(JobStatus status) {
    Set<String> uids = new HashSet<>(status.getUncountedTerminatedPods().getSucceededList());
    uids.addAll(status.getUncountedTerminatedPods().getFailedList());
    return uids;
  }

  private static List<Integer> counts(JobStatus status) {
    return List.of(
        status.getActive(),
        status.getReady(),
        status.getTerminating(),
        status.getSucceeded(),
        status.getFailed());
  }
}
