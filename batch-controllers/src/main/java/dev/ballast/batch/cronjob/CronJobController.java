package dev.ballast.batch.cronjob;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.RateLimiter;
import io.kubernetes.client.proto.V1Batch.CronJob;
import java.time.Duration;

/** Declares {@code cronjob-controller}. */
public final class CronJobController {
  private static final Flag<Integer> WORKERS =
      Flag.integer("concurrent-cron-job-syncs", 5, "How many CronJobs are reconciled at once.");

  private CronJobController() {}

  public static Controller<CronJob> declaration() {
    return Controller.of("cronjob-controller", Kinds.CRON_JOB)
        .alias("cronjob")
        .queueName("cronjob")
        .workers(WORKERS)
        .owns(Kinds.JOB)
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(20), Duration.ofMinutes(1)))
        .rivalWrites(Kinds.CRON_JOB.type(), "status")
        .mayOn(Kinds.CRON_JOB, "status", "update")
        .mayOn(Kinds.CRON_JOB, "finalizers", "update")
        .may(Kinds.JOB, "get", "create", "delete")
        .runs(term ->
            new CronJobReconciler(
                new ChildJobs(
                    term.caches().of(Kinds.JOB),
                    term.reader(),
                    term.writer(),
                    term.events(),
                    term.metrics()),
                term.writer(),
                term.events(),
                term.memory(Kinds.CRON_JOB, CronJobMemory::new),
                term.queue(),
                term.clock()));
  }
}
