package dev.ballast.batch;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.command.Explainer;
import dev.ballast.batch.cronjob.CronJobController;
import dev.ballast.batch.cronjob.CronJobExplainer;
import dev.ballast.batch.job.JobController;
import dev.ballast.batch.job.JobExplainer;
import dev.ballast.batch.ttl.TtlAfterFinished;
import java.util.List;

/** Jobs, CronJobs and their time to live. */
public final class BatchModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        JobController.declaration(),
        CronJobController.declaration(),
        TtlAfterFinished.declaration());
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new JobExplainer(), new CronJobExplainer());
  }
}
