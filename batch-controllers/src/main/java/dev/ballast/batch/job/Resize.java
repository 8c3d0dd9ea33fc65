package dev.ballast.batch.job;

import dev.ballast.api.Result;
import dev.ballast.support.PodRequests;
import io.kubernetes.client.proto.V1Batch.JobSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What brings a running Job's pods to the number that it wants. It deletes or creates, never both.
 *
 * @param vacancies the indexes to create pods for, lowest first; all {@link JobPod#NO_INDEX} unless
 *     the Job is Indexed
 * @param again when a back-off ends
 */
record Resize(List<JobPod> surplus, List<Integer> vacancies, Result again) {
  /** Those that have come least far go first. */
  private static final Comparator<JobPod> DELETION_ORDER =
      Comparator.comparing((JobPod pod) -> pod.run().scheduled())
          .thenComparing(pod -> pod.run().phase())
          .thenComparing(
              pod -> pod.run().readySince(), Comparator.nullsFirst(Comparator.reverseOrder()))
          .thenComparingInt(pod -> -pod.run().mostRestarts())
          .thenComparing(pod -> pod.metadata().created(), Comparator.reverseOrder())
          .thenComparing(JobPod::uid);

  static Resize of(Tally tally, Instant backoffEnd, Instant now) {
    ManagedJob job = tally.job();
    int wanted = wanted(tally);
    List<JobPod> surplus = surplus(tally, wanted);
    int occupied =
        tally.active().size() + (job.awaitsTermination() ? tally.terminating().size() : 0);
    int missing = Math.min(wanted - occupied, PodRequests.BURST);
    if (!surplus.isEmpty() || missing <= 0) {
      return new Resize(surplus, List.of(), Result.done());
    }
    if (job.limitsEachIndex()) {
      return retrying(tally, freeIndexes(tally, missing), now);
    }
    if (now.isBefore(backoffEnd)) {
      return new Resize(List.of(), List.of(), Result.againAt(backoffEnd));
    }
    List<Integer> vacancies =
        job.isIndexed()
            ? freeIndexes(tally, missing)
            : Collections.nCopies(missing, JobPod.NO_INDEX);
    return new Resize(List.of(), vacancies, Result.done());
  }

  static int wanted(Tally tally) {
    JobSpec spec = tally.job().spec();
    if (spec.getSuspend()) {
      return 0;
    }
    if (!spec.hasCompletions()) {
      // A work queue's first success says that the queue is empty. The other pods drain.
      return tally.succeeded() > 0 ? tally.active().size() : spec.getParallelism();
    }
    return Math.clamp(spec.getCompletions() - tally.succeeded(), 0, spec.getParallelism());
  }

  private static List<JobPod> surplus(Tally tally, int wanted) {
    ManagedJob job = tally.job();
    if (!job.isIndexed() && tally.active().size() <= wanted) {
      return List.of();
    }
    Comparator<JobPod> mostNeededFirst =
        Comparator.comparing((JobPod pod) -> tally.hasEnded(pod.index()))
            .thenComparing(DELETION_ORDER.reversed());
    Set<Integer> taken = new HashSet<>();
    List<JobPod> surplus = new ArrayList<>();
    int kept = 0;
    for (JobPod pod : tally.active().stream().sorted(mostNeededFirst).toList()) {
      if (kept < wanted && job.counts(pod) && (!job.isIndexed() || taken.add(pod.index()))) {
        kept++;
      } else {
        surplus.add(pod);
      }
    }
    return surplus.reversed().stream().limit(PodRequests.BURST).toList();
  }

  private static List<Integer> freeIndexes(Tally tally, int count) {
    return tally
        .completedIndexes()
        .union(tally.failedIndexes())
        .with(Tally.indexesOf(tally.active()))
        .with(tally.job().awaitsTermination() ? Tally.indexesOf(tally.terminating()) : List.of())
        .lowestAbsent(count, tally.job().spec().getCompletions());
  }

  /** An index that is backing off keeps its place among the parallel ones, as upstream has it. */
  private static Resize retrying(Tally tally, List<Integer> free, Instant now) {
    List<Integer> due = new ArrayList<>();
    Result again = Result.done();
    for (int index : free) {
      JobPod failed = tally.awaitingRetry().get(index);
      Instant retry = failed == null ? now : FailureBackoff.retryOf(failed);
      if (now.isBefore(retry)) {
        again = again.or(Result.againAt(retry));
      } else {
        due.add(index);
      }
    }
    return new Resize(List.of(), due, again);
  }
}
