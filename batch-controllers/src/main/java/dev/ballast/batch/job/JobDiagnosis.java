package dev.ballast.batch.job;

import dev.ballast.api.Result;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Timestamps;
import dev.ballast.api.workload.Causes;
import io.kubernetes.client.proto.V1Batch.JobCondition;
import io.kubernetes.client.proto.V1Batch.JobSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Says how a Job is doing, and what holds it up.
 *
 * @param causes why active pods are not ready; empty if the user may not list pods
 */
record JobDiagnosis(Tally tally, Optional<Causes> causes, Instant now) {
  private static final int NAMED = 3;

  /** How long a finished pod may keep its finalizer before that is worth a mention. */
  private static final Duration STUCK = Duration.ofMinutes(1);

  Explanation explanation() {
    return new Explanation(
        verdict(), advice(), details(), job().spec().getTemplate().getMetadata().getLabelsMap());
  }

  private ManagedJob job() {
    return tally.job();
  }

  private String verdict() {
    String progress = progress();
    Optional<JobCondition> finish = JobConditions.finish(job().model());
    if (finish.isPresent()) {
      return "%s (%s: %s); %s"
          .formatted(
              finish.get().getType(),
              finish.get().getReason(),
              finish.get().getMessage(),
              progress);
    }
    if (ManagedJob.isForeign(job().model())) {
      return "Managed by "
          + job().spec().getManagedBy()
          + ", not by the Job controller; "
          + progress;
    }
    if (job().metadata().isDeleting()) {
      return "It is being deleted, so starts no pod; " + progress;
    }
    Optional<Ending> ending = Ending.recordedIn(job());
    if (ending.isPresent()) {
      return "%s (%s) once its pods have stopped and are counted; %s"
          .formatted(
              ending.get().success() ? "Completing" : "Failing", ending.get().reason(), progress);
    }
    if (job().spec().getSuspend()) {
      return "Suspended; " + progress;
    }
    return "Running; "
        + progress
        + causes.filter(it -> !it.isEmpty()).map(it -> ": " + it).orElse("");
  }

  private String progress() {
    JobSpec spec = job().spec();
    int active = causes.isPresent() ? tally.active().size() : job().status().getActive();
    return tally.succeeded()
        + (spec.hasCompletions() ? "/" + spec.getCompletions() : "")
        + " succeeded, "
        + tally.failed()
        + " failed, "
        + active
        + " active";
  }

  private List<String> advice() {
    String where = "-n " + job().metadata().namespace();
    String pods = where + " -l '" + job().selector() + "'";
    List<String> advice = new ArrayList<>();
    if (tally.failed() > 0 && !JobConditions.isComplete(job().model())) {
      advice.add("Read why its pods failed: kubectl logs --all-containers " + pods);
    }
    if (ManagedJob.isForeign(job().model())) {
      return advice;
    }
    if (!stuck().isEmpty()) {
      advice.add(
          "Finished pods keep the finalizer "
              + JobPod.FINALIZER
              + ": look for a FailedRemoveFinalizer event, and fix the webhook that it names");
    }
    if (JobConditions.isFinished(job().model())
        || job().metadata().isDeleting()
        || Ending.recordedIn(job()).isPresent()) {
      return advice;
    }
    if (job().spec().getSuspend()) {
      advice.add(
          "Unless a queue such as Kueue holds it, resume it: kubectl patch job %s %s -p '{\"spec\":{\"suspend\":false}}'"
              .formatted(where, job().metadata().name()));
    } else if (job().spec().getParallelism() == 0) {
      advice.add("Its parallelism is 0: raise that to run pods");
    } else if (causes.isPresent()) {
      if (!causes.get().isEmpty()) {
        advice.add("If pods stay so, read their events: kubectl describe pods " + pods);
      }
      shortfall().ifPresent(advice::add);
    }
    return advice;
  }

  private Optional<String> shortfall() {
    Resize resize = Resize.of(tally, Instant.EPOCH, now);
    if (resize.again() instanceof Result.Again(Instant time)) {
      return Optional.of("An index is backing off after a failure, until " + time);
    }
    if (resize.vacancies().isEmpty()) {
      return Optional.empty();
    }
    String backoff =
        tally.failed() > 0
            ? "after failures it waits 10 s, doubling to 10 minutes; otherwise "
            : "";
    return Optional.of(
        "It lacks "
            + resize.vacancies().size()
            + " of its pods: "
            + backoff
            + "look for a FailedCreate event, and check that a controller-manager runs");
  }

  private List<JobPod> stuck() {
    return tally.pods().stream()
        .filter(pod ->
            pod.isFinished() && pod.isTracked() && pod.run().ended().plus(STUCK).isBefore(now))
        .filter(pod -> !pod.equals(tally.awaitingRetry().get(pod.index())))
        .toList();
  }

  private List<Line> details() {
    JobSpec spec = job().spec();
    List<Line> details = new ArrayList<>();
    details.add(
        Line.of(
            "parallelism is "
                + spec.getParallelism()
                + (job().limitsEachIndex()
                    ? ", backoffLimitPerIndex is " + spec.getBackoffLimitPerIndex()
                    : ", backoffLimit is " + spec.getBackoffLimit())));
    if (tally.completedIndexes().size() > 0) {
      details.add(Line.of("Completed indexes: " + tally.completedIndexes()));
    }
    if (tally.failedIndexes().size() > 0) {
      details.add(Line.of("Failed indexes: " + tally.failedIndexes()));
    }
    Optional<JobCondition> finish = JobConditions.finish(job().model());
    if (finish.isEmpty()) {
      job()
          .recordedStart()
          .flatMap(start -> Ending.deadline(job(), start))
          .ifPresent(deadline -> details.add(Line.of("Its deadline is " + deadline)));
    } else if (spec.hasTtlSecondsAfterFinished()) {
      Instant finished = Timestamps.read(finish.get().getLastTransitionTime());
      details.add(
          Line.of(
              "Its time to live ends at "
                  + finished.plusSeconds(spec.getTtlSecondsAfterFinished())));
    }
    addPods(details, "Terminating", tally.terminating());
    addPods(details, "Held by the finalizer", stuck());
    return details;
  }

  private static void addPods(List<Line> details, String heading, List<JobPod> pods) {
    if (!pods.isEmpty()) {
      List<Line> names =
          pods.stream()
              .map(pod -> "pod/" + pod.metadata().name())
              .sorted()
              .limit(NAMED)
              .map(Line::of)
              .toList();
      details.add(new Line(heading + ": " + pods.size(), names));
    }
  }
}
