package dev.ballast.batch.job;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.support.Adopters;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Duration;

/** Declares {@code job-controller}. */
public final class JobController {
  private static final Flag<Integer> WORKERS =
      Flag.integer("concurrent-job-syncs", 16, "How many Jobs are reconciled at once.");
  private static final Adopters<Job> ADOPTERS =
      new Adopters<>(Kinds.JOB, job -> Selector.of(job.getSpec().getSelector()));

  private JobController() {}

  public static Controller<Job> declaration() {
    return Controller.of("job-controller", Kinds.JOB)
        .alias("job")
        .queueName("job")
        .workers(WORKERS)
        .owns(JobPod.KIND)
        .watches(JobPod.KIND, ADOPTERS.of(JobPod.KIND))
        .folding(Duration.ofMillis(50))
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(20), Duration.ofMinutes(1)))
        .rivalWrites(Kinds.JOB.type(), "status")
        .may(Kinds.JOB, "get")
        .mayOn(Kinds.JOB, "status", "update")
        .mayOn(Kinds.JOB, "finalizers", "update")
        .may(Kinds.POD, "create", "patch", "delete")
        .runs(term -> {
          JobComponent component =
              DaggerJobComponent.factory().create(term, term.memory(Kinds.JOB, JobMemory::new));
          component.orphanPods().follow(term.loops());
          return component.reconciler();
        });
  }
}
