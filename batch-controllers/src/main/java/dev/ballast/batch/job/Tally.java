package dev.ballast.batch.job;

import dev.ballast.batch.job.FailureRule.Action;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * A Job's pods, counted against its status. Each total is the status's counter, plus its listed
 * UIDs, plus the tracked pods that have ended and are not listed yet. So it is the same before and
 * after each step of counting, and wherever a crash falls.
 */
final class Tally {
  private final ManagedJob job;
  private final List<JobPod> pods;
  private final List<JobPod> active = new ArrayList<>();
  private final List<JobPod> terminating = new ArrayList<>();
  private final List<JobPod> newSuccesses = new ArrayList<>();
  private final List<JobPod> newFailures = new ArrayList<>();
  private final Set<String> listed = new HashSet<>();
  private final IndexSet completedIndexes;
  private final IndexSet failedIndexes;
  private final Map<Integer, JobPod> awaitingRetry;

  /** Takes the Job's pods, which may lack those that are finished and released. */
  Tally(ManagedJob job, List<JobPod> pods) {
    this.job = job;
    this.pods = pods;
    JobStatus status = job.status();
    listed.addAll(status.getUncountedTerminatedPods().getSucceededList());
    listed.addAll(status.getUncountedTerminatedPods().getFailedList());
    IndexSet completed = IndexSet.parse(status.getCompletedIndexes(), job.spec().getCompletions());
    IndexSet failed = IndexSet.parse(status.getFailedIndexes(), job.spec().getCompletions());
    for (JobPod pod : pods) {
      if (pod.isActive()) {
        active.add(pod);
      } else if (pod.isTerminating()) {
        terminating.add(pod);
      }
      if (!isUnlisted(pod)) {
        continue;
      }
      if (hasFailed(pod)) {
        newFailures.add(pod);
      } else if (pod.hasSucceeded()
          && !completed.contains(pod.index())
          && !failed.contains(pod.index())) {
        newSuccesses.add(pod);
      }
    }
    completedIndexes = job.isIndexed() ? completed.with(indexesOf(newSuccesses)) : completed;
    failedIndexes = job.limitsEachIndex() ? failed.with(exhaustedIndexes()) : failed;
    awaitingRetry = job.limitsEachIndex() ? lastFailuresOfIdleIndexes() : Map.of();
  }

  static List<Integer> indexesOf(List<JobPod> pods) {
    return pods.stream().map(JobPod::index).filter(index -> index >= 0).toList();
  }

  ManagedJob job() {
    return job;
  }

  List<JobPod> pods() {
    return pods;
  }

  List<JobPod> active() {
    return active;
  }

  List<JobPod> terminating() {
    return terminating;
  }

  int ready() {
    return (int) active.stream().filter(pod -> pod.run().isReady()).count();
  }

  /** The successes that the status lacks. */
  List<JobPod> newSuccesses() {
    return newSuccesses;
  }

  /** The failures that the status lacks, with those that a policy ignores. */
  List<JobPod> newFailures() {
    return newFailures;
  }

  IndexSet completedIndexes() {
    return completedIndexes;
  }

  IndexSet failedIndexes() {
    return failedIndexes;
  }

  /**
   * Under {@code backoffLimitPerIndex}, the last failed pod of each index that has no replacement
   * yet. It holds the only record of that index's failures.
   */
  Map<Integer, JobPod> awaitingRetry() {
    return awaitingRetry;
  }

  int succeeded() {
    return job.isIndexed()
        ? completedIndexes.size()
        : job.status().getSucceeded()
            + job.status().getUncountedTerminatedPods().getSucceededCount()
            + newSuccesses.size();
  }

  int failed() {
    int counted = (int) newFailures.stream().filter(pod -> !isIgnored(pod)).count();
    return job.status().getFailed()
        + job.status().getUncountedTerminatedPods().getFailedCount()
        + counted;
  }

  /** Whether the pod's result can still be listed. A listed UID keeps its verdict. */
  boolean isUnlisted(JobPod pod) {
    return pod.isTracked() && job.counts(pod) && !listed.contains(pod.uid());
  }

  boolean hasFailed(JobPod pod) {
    if (pod.hasSucceeded() || pod.isActive()) {
      return false;
    }
    if (pod.metadata().isDeleting() && Ending.recordedIn(job).filter(Ending::success).isPresent()) {
      return false; // It was stopped because the Job had succeeded.
    }
    return pod.isFinished() || !job.awaitsTermination();
  }

  boolean isIgnored(JobPod pod) {
    return FailureRule.actionFor(pod, job) == Action.IGNORE;
  }

  boolean hasEnded(int index) {
    return completedIndexes.contains(index) || failedIndexes.contains(index);
  }

  private List<Integer> exhaustedIndexes() {
    return newFailures.stream()
        .filter(pod ->
            switch (FailureRule.actionFor(pod, job)) {
              case IGNORE -> false;
              case FAIL_INDEX -> true;
              case COUNT, FAIL_JOB -> pod.run().failures() >= job.spec().getBackoffLimitPerIndex();
            })
        .map(JobPod::index)
        .filter(index -> !completedIndexes.contains(index))
        .toList();
  }

  private Map<Integer, JobPod> lastFailuresOfIdleIndexes() {
    Set<Integer> running = new HashSet<>(indexesOf(active));
    var later =
        BinaryOperator.maxBy(
            Comparator.comparingLong((JobPod pod) -> pod.run().earlierAttempts())
                .thenComparing(pod -> pod.run().ended())
                .thenComparing(JobPod::uid));
    Map<Integer, JobPod> last = new HashMap<>();
    for (JobPod pod : pods) {
      if (pod.isTracked()
          && job.counts(pod)
          && hasFailed(pod)
          && !running.contains(pod.index())
          && !hasEnded(pod.index())) {
        last.merge(pod.index(), pod, later);
      }
    }
    return last;
  }
}
