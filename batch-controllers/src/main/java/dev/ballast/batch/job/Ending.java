package dev.ballast.batch.job;

import io.kubernetes.client.proto.V1Batch.JobSpec;
import io.kubernetes.client.proto.V1Batch.SuccessPolicyRule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How a Job ends. It is first written as {@code SuccessCriteriaMet} or {@code FailureTarget}, and
 * is final from then on.
 */
record Ending(boolean success, String reason, String message) {
  private static final long LONGEST_DEADLINE = Duration.ofDays(36_500).toSeconds();

  static Optional<Ending> recordedIn(ManagedJob job) {
    return JobConditions.holding(
            job.model(), JobConditions.SUCCESS_CRITERIA_MET, JobConditions.FAILURE_TARGET)
        .map(it ->
            new Ending(
                it.getType().equals(JobConditions.SUCCESS_CRITERIA_MET),
                it.getReason(),
                it.getMessage()));
  }

  /** The first ending that applies to a Job which has run since {@code start}. */
  static Optional<Ending> of(Tally tally, Instant start, Instant now) {
    return recordedIn(tally.job())
        .or(() -> byFailurePolicy(tally))
        .or(() -> byBackoffLimit(tally))
        .or(() -> byDeadline(tally.job(), start, now))
        .or(() -> byFailedIndexes(tally))
        .or(() -> bySuccessPolicy(tally))
        .or(() -> byCompletions(tally));
  }

  /** When {@code activeDeadlineSeconds} runs out; never while the Job is suspended. */
  static Optional<Instant> deadline(ManagedJob job, Instant start) {
    JobSpec spec = job.spec();
    return spec.hasActiveDeadlineSeconds() && !spec.getSuspend()
        ? Optional.of(
            start.plusSeconds(Math.min(spec.getActiveDeadlineSeconds(), LONGEST_DEADLINE)))
        : Optional.empty();
  }

  String targetType() {
    return success ? JobConditions.SUCCESS_CRITERIA_MET : JobConditions.FAILURE_TARGET;
  }

  String finalType() {
    return success ? JobConditions.COMPLETE : JobConditions.FAILED;
  }

  private static Optional<Ending> byFailurePolicy(Tally tally) {
    return tally.newFailures().stream()
        .flatMap(pod -> FailureRule.metBy(pod, tally.job()).stream())
        .filter(rule -> rule.action() == FailureRule.Action.FAIL_JOB)
        .findFirst()
        .map(rule -> new Ending(false, "PodFailurePolicy", rule.message()));
  }

  private static Optional<Ending> byBackoffLimit(Tally tally) {
    JobSpec spec = tally.job().spec();
    boolean restartsInPlace = spec.getTemplate().getSpec().getRestartPolicy().equals("OnFailure");
    boolean exceeded =
        tally.failed() > spec.getBackoffLimit()
            || (restartsInPlace && restarts(tally) >= Math.max(spec.getBackoffLimit(), 1));
    return failureIf(
        exceeded, "BackoffLimitExceeded", "Job has reached the specified backoff limit");
  }

  private static long restarts(Tally tally) {
    return tally.pods().stream()
        .filter(pod -> !pod.isFinished())
        .mapToLong(pod -> pod.run().restarts())
        .sum();
  }

  private static Optional<Ending> byDeadline(ManagedJob job, Instant start, Instant now) {
    boolean reached = deadline(job, start).filter(it -> !now.isBefore(it)).isPresent();
    return failureIf(reached, "DeadlineExceeded", "Job was active longer than specified deadline");
  }

  private static Optional<Ending> byFailedIndexes(Tally tally) {
    JobSpec spec = tally.job().spec();
    int failed = tally.failedIndexes().size();
    return failureIf(
            spec.hasMaxFailedIndexes() && failed > spec.getMaxFailedIndexes(),
            "MaxFailedIndexesExceeded",
            "Job has exceeded the specified maximal number of failed indexes")
        .or(() ->
            failureIf(
                failed > 0 && failed + tally.succeeded() >= spec.getCompletions(),
                "FailedIndexes",
                "Job has failed indexes"));
  }

  private static Optional<Ending> bySuccessPolicy(Tally tally) {
    List<SuccessPolicyRule> rules = tally.job().spec().getSuccessPolicy().getRulesList();
    for (int i = 0; i < rules.size(); i++) {
      if (holds(rules.get(i), tally)) {
        return Optional.of(new Ending(true, "SuccessPolicy", "Matched rules at index " + i));
      }
    }
    return Optional.empty();
  }

  private static boolean holds(SuccessPolicyRule rule, Tally tally) {
    if (!rule.hasSucceededIndexes()) {
      return rule.hasSucceededCount() && tally.succeeded() >= rule.getSucceededCount();
    }
    IndexSet named =
        IndexSet.parse(rule.getSucceededIndexes(), tally.job().spec().getCompletions());
    int met = tally.completedIndexes().shared(named);
    return met > 0
        && (met == named.size() || (rule.hasSucceededCount() && met >= rule.getSucceededCount()));
  }

  private static Optional<Ending> byCompletions(Tally tally) {
    JobSpec spec = tally.job().spec();
    int needed = spec.hasCompletions() ? spec.getCompletions() : 1;
    return tally.succeeded() >= needed && tally.active().isEmpty()
        ? Optional.of(
            new Ending(true, "CompletionsReached", "Reached expected number of succeeded pods"))
        : Optional.empty();
  }

  private static Optional<Ending> failureIf(boolean applies, String reason, String message) {
    return applies ? Optional.of(new Ending(false, reason, message)) : Optional.empty();
  }
}
