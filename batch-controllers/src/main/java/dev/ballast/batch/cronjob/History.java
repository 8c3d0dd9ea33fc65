package dev.ballast.batch.cronjob;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Timestamps;
import dev.ballast.batch.job.JobConditions;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.CronJobSpec;
import io.kubernetes.client.proto.V1Batch.Job;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a CronJob's Jobs mean for its status, and which of them it no longer keeps. */
final class History {
  private static final Comparator<Job> OLDEST_FIRST =
      Comparator.comparing((Job job) -> !job.getStatus().hasStartTime())
          .thenComparingLong(job -> job.getStatus().getStartTime().getSeconds())
          .thenComparing(job -> job.getMetadata().getName());

  private History() {}

  static boolean isOwned(Job job, CronJob cron) {
    return Kinds.JOB
        .metadata(job)
        .controller()
        .filter(it -> it.uid().equals(cron.getMetadata().getUid()))
        .isPresent();
  }

  static boolean isListed(Job job, CronJob cron) {
    return cron.getStatus().getActiveList().stream()
        .anyMatch(it -> it.getUid().equals(job.getMetadata().getUid()));
  }

  /** The CronJob with only these Jobs active. */
  static CronJob withActive(CronJob cron, List<ObjectReference> active) {
    return cron.toBuilder()
        .setStatus(cron.getStatus().toBuilder().clearActive().addAllActive(active))
        .build();
  }

  /** The CronJob with the latest success among its Jobs, if that is later than the one it has. */
  static CronJob withLastSuccess(CronJob cron, List<Job> jobs) {
    return jobs.stream()
        .filter(job -> JobConditions.isComplete(job) && job.getStatus().hasCompletionTime())
        .map(job -> Timestamps.read(job.getStatus().getCompletionTime()))
        .filter(Timestamps.read(cron.getStatus().getLastSuccessfulTime())::isBefore)
        .max(Comparator.naturalOrder())
        .map(time ->
            cron.toBuilder()
                .setStatus(cron.getStatus().toBuilder().setLastSuccessfulTime(Timestamps.of(time)))
                .build())
        .orElse(cron);
  }

  /** The finished Jobs beyond the history limits. */
  static List<Job> expired(CronJobSpec spec, List<Job> jobs) {
    Map<Boolean, List<Job>> bySuccess =
        jobs.stream()
            .filter(JobConditions::isFinished)
            .sorted(OLDEST_FIRST)
            .collect(Collectors.partitioningBy(JobConditions::isComplete));
    return Stream.concat(
            beyond(
                bySuccess.getOrDefault(true, List.of()),
                spec.hasSuccessfulJobsHistoryLimit(),
                spec.getSuccessfulJobsHistoryLimit()),
            beyond(
                bySuccess.getOrDefault(false, List.of()),
                spec.hasFailedJobsHistoryLimit(),
                spec.getFailedJobsHistoryLimit()))
        .filter(job -> !job.getMetadata().hasDeletionTimestamp())
        .toList();
  }

  private static Stream<Job> beyond(List<Job> oldestFirst, boolean limited, int limit) {
    return oldestFirst.stream().limit(limited ? Math.max(0, oldestFirst.size() - limit) : 0);
  }
}
