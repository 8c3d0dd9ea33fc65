package dev.ballast.batch.job;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import dev.ballast.api.workload.Causes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Answers {@code ballast explain} for a Job. */
public final class JobExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Kinds.JOB.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of();
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    ManagedJob job = ManagedJob.of(evidence.require(Kinds.JOB, key));
    var tally = new Tally(job, Members.listed(evidence, job));
    if (evidence.withheld(Kinds.POD.type())) {
      return new JobDiagnosis(tally, Optional.empty(), now).explanation();
    }
    List<Pod> active =
        evidence.list(Kinds.POD.labelled(job.selector()), key.namespace()).stream()
            .filter(pod ->
                pod.isActive() && Members.isControlledBy(pod.metadata(), job.metadata().uid()))
            .toList();
    return new JobDiagnosis(tally, Optional.of(Causes.of(active, active.size(), 0, now)), now)
        .explanation();
  }

  /** A CronJob's finished Jobs are its history, of which it reports the latest itself. */
  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.JOB,
        job -> {
          boolean history =
              JobConditions.isFinished(job)
                  && !triage.isOfOneObject()
                  && Kinds.JOB
                      .metadata(job)
                      .controller()
                      .filter(it -> it.is(Kinds.CRON_JOB.type()))
                      .isPresent();
          return history ? List.of() : JobFindings.of(triage, job);
        });
  }
}
