package dev.ballast.batch.job;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobCondition;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.util.List;
import java.util.Optional;

/** What a triage says of a Job. */
public final class JobFindings {
  private JobFindings() {}

  public static List<Finding> of(Triage triage, Job job) {
    Metadata metadata = Metadata.of(job.getMetadata());
    if (JobConditions.isComplete(job) || ManagedJob.isForeign(job) || job.getSpec().getSuspend()) {
      return List.of();
    }
    Optional<JobCondition> failure = JobConditions.finish(job);
    if (failure.isPresent()) {
      String describe = "kubectl describe job -n " + metadata.namespace() + " " + metadata.name();
      RootCause cause =
          triage.causesInPodsOf(metadata, 1).stream()
              .findFirst()
              .orElse(RootCause.of(failure.get().getMessage(), describe));
      return List.of(
          new Finding(
              Severity.WARNING,
              Kinds.JOB.type(),
              metadata,
              "Failed (" + failure.get().getReason() + ")",
              cause));
    }
    return triage
        .workload(Kinds.JOB.type(), metadata, wanted(job), job.getStatus().getReady())
        .observed(job.getStatus().hasStartTime())
        .findings();
  }

  /** Finished pods that are not yet in the status are not missing. */
  private static int wanted(Job job) {
    JobStatus status = job.getStatus();
    int done = status.getSucceeded() + status.getUncountedTerminatedPods().getSucceededCount();
    if (!job.getSpec().hasCompletions()) {
      return done > 0 ? status.getActive() : job.getSpec().getParallelism();
    }
    return Math.clamp(job.getSpec().getCompletions() - done, 0, job.getSpec().getParallelism());
  }
}
