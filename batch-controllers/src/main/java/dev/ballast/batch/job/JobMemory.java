package dev.ballast.batch.job;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What is remembered about a running Job. No count depends on it, so a restart may forget it. */
final class JobMemory {
  final FailureBackoff backoff = new FailureBackoff();
  final UnansweredCreates unanswered = new UnansweredCreates();

  /** The UIDs of pods that lost their finalizer to be deleted, and then were not. */
  final Set<String> spared = ConcurrentHashMap.newKeySet();

  /** When the Job started, until its status says so. */
  @Nullable Instant unwrittenStart;

  /** When the changes to its status must be written. */
  @Nullable Instant statusDue;

  /** What the Job's deadline runs from. A Job that is resuming starts again now. */
  Instant start(ManagedJob job, Instant now) {
    Instant second = now.truncatedTo(ChronoUnit.SECONDS);
    if (job.status().hasStartTime()) {
      unwrittenStart = null;
      return job.recordedStart().orElse(second);
    }
    if (job.wasSuspended() && !job.spec().getSuspend()) {
      return second;
    }
    if (unwrittenStart == null && !job.spec().getSuspend()) {
      unwrittenStart = second;
    }
    return unwrittenStart == null ? second : unwrittenStart;
  }

  /**
   * Whether the Job may finish once its pods are counted. Kueue clears the {@code startTime} of a
   * suspended Job, and that one finishes when it is resumed.
   */
  boolean mayFinish(ManagedJob job) {
    boolean hasStart =
        job.status().hasStartTime() || unwrittenStart != null || !job.spec().getSuspend();
    return unanswered.deadline().isEmpty() && (hasStart || NextStatus.needsNoStartTime(job));
  }
}
