package dev.ballast.batch.job;

import dev.ballast.api.Metrics;
import dev.ballast.api.Metrics.Counter;
import dev.ballast.api.Metrics.Histogram;
import dev.ballast.api.cache.Change;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Instant;
import java.util.List;
import java.util.stream.DoubleStream;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Upstream's {@code job_controller_*} series. */
@Singleton
final class JobMetrics {
  private static final String PREFIX = "job_controller_";
  private static final String MODE = "completion_mode";
  private static final String RESULT = "result";
  private static final String SUCCEEDED = "succeeded";
  private static final String FAILED = "failed";

  private final Counter syncs;
  private final Histogram syncSeconds;
  private final Counter jobsFinished;
  private final Counter podsFinished;
  private final Counter indexesFinished;
  private final Counter podsCreated;
  private final Counter failuresHandled;
  private final Counter finalizers;
  private final Counter foreignJobs;

  @Inject
  JobMetrics(Metrics metrics) {
    List<String> ofSync = List.of("action", MODE, RESULT);
    double[] buckets = DoubleStream.iterate(0.004, it -> it * 2).limit(15).toArray();
    syncs = metrics.counter(PREFIX + "job_syncs_total", "Reconciles of Jobs.", ofSync);
    syncSeconds =
        metrics.histogram(
            PREFIX + "job_sync_duration_seconds",
            "How long a Job's reconcile took.",
            buckets,
            ofSync);
    jobsFinished =
        metrics.counter(
            PREFIX + "jobs_finished_total", "Jobs that finished.", List.of(MODE, "reason", RESULT));
    podsFinished =
        metrics.counter(
            PREFIX + "job_pods_finished_total", "Pods that were counted.", List.of(MODE, RESULT));
    indexesFinished =
        metrics.counter(
            PREFIX + "job_finished_indexes_total",
            "Indexes that ended.",
            List.of("backoffLimit", "status"));
    podsCreated =
        metrics.counter(
            PREFIX + "job_pods_creation_total",
            "Requests to create a pod.",
            List.of("reason", "status"));
    failuresHandled =
        metrics.counter(
            PREFIX + "pod_failures_handled_by_failure_policy_total",
            "Failed pods that met a rule of a failure policy.",
            List.of("action"));
    finalizers =
        metrics.counter(
            PREFIX + "terminated_pods_tracking_finalizer_total",
            "Finished pods that were seen with the finalizer (add), and then without (delete).",
            List.of("event"));
    foreignJobs =
        metrics.counter(
            PREFIX + "jobs_by_external_controller_total",
            "Jobs that managedBy gives to another controller.",
            List.of("controller_name"));
  }

  static String creationReason(Tally tally) {
    if (tally.failed() > 0 && tally.job().awaitsTermination()) {
      return "recreate_failed";
    }
    return tally.failed() > 0 || !tally.terminating().isEmpty()
        ? "recreate_terminating_or_failed"
        : "new";
  }

  void synced(ManagedJob job, Sync sync, Instant now) {
    String[] labels = {sync.action, job.completionMode(), sync.error == null ? "success" : "error"};
    syncs.add(1, labels);
    syncSeconds.observe(Math.max(0, sync.began.until(now).toNanos() / 1e9), labels);
  }

  void created(String reason, boolean worked) {
    podsCreated.add(1, reason, worked ? SUCCEEDED : FAILED);
  }

  void handled(FailureRule rule) {
    failuresHandled.add(1, rule.action().word);
  }

  void written(ManagedJob before, ManagedJob after) {
    String mode = after.completionMode();
    int succeeded = Math.max(0, after.status().getSucceeded() - before.status().getSucceeded());
    podsFinished.add(succeeded, mode, SUCCEEDED);
    podsFinished.add(
        Math.max(0, after.status().getFailed() - before.status().getFailed()), mode, FAILED);
    if (after.isIndexed()) {
      String limit = after.limitsEachIndex() ? "perIndex" : "global";
      indexesFinished.add(succeeded, limit, SUCCEEDED);
      indexesFinished.add(Math.max(0, failedIndexes(after) - failedIndexes(before)), limit, FAILED);
    }
    String result = JobConditions.isComplete(after.model()) ? SUCCEEDED : FAILED;
    JobConditions.finish(after.model())
        .ifPresent(it -> jobsFinished.add(1, mode, it.getReason(), result));
  }

  void podChanged(Change<JobPod> change) {
    boolean waits = awaitsRelease(change.after());
    if (waits != awaitsRelease(change.before())) {
      finalizers.add(1, waits ? "add" : "delete");
    }
  }

  void jobChanged(Change<Job> change) {
    if (change.before() == null && ManagedJob.isForeign(change.latest())) {
      foreignJobs.add(1, change.latest().getSpec().getManagedBy());
    }
  }

  private static boolean awaitsRelease(@Nullable JobPod pod) {
    return pod != null && pod.isFinished() && pod.isTracked();
  }

  private static int failedIndexes(ManagedJob job) {
    return IndexSet.parse(job.status().getFailedIndexes(), job.spec().getCompletions()).size();
  }
}
