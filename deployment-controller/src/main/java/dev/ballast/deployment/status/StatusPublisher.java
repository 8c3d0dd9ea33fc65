package dev.ballast.deployment.status;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Result;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Writer;
import dev.ballast.deployment.rollout.Annotations;
import dev.ballast.deployment.rollout.Revision;
import dev.ballast.deployment.rollout.Rollout;
import dev.ballast.deployment.rollout.RolloutMemory;
import dev.ballast.deployment.rollout.StepOutcome;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import java.time.Instant;
import javax.inject.Inject;

/** Writes a Deployment's status and revision. */
public final class StatusPublisher {
  public static final Flag<Boolean> EXTRA_CONDITIONS =
      Flag.toggle(
          "extra-conditions",
          true,
          "Add the conditions ReplicasMinAvailable and ReplicasAllAvailable.");

  private final Writer writer;
  private final boolean extraConditions;

  @Inject
  StatusPublisher(Writer writer, Flags flags) {
    this.writer = writer;
    this.extraConditions = flags.get(EXTRA_CONDITIONS);
  }

  /** Returns when time alone will next change the status. */
  public Result publish(Rollout rollout, StepOutcome outcome, RolloutMemory memory, Instant now) {
    Deployment deployment = rollout.deployment();
    DeploymentStatus status = Statuses.next(rollout, memory, outcome, extraConditions, now);
    Deployment.Builder next = deployment.toBuilder().setStatus(status);
    long revision = rollout.current().map(Revision::number).orElse(0L);
    Deployment written;
    if (revision > 0 && revision != Annotations.revision(deployment.getMetadata())) {
      // Through the main resource, an annotation would raise the generation.
      next.getMetadataBuilder().putAnnotations(Annotations.REVISION, Long.toString(revision));
      written = writer.update(DEPLOYMENT, next.build(), "status");
    } else {
      Pace pace = Statuses.pace(rollout, status, memory.lostAvailability(rollout));
      written = writer.updateStatus(DEPLOYMENT, deployment, next.build(), pace);
    }
    memory.noteStatus(rollout, status, written.getStatus());

    Result wake =
        ProgressingCondition.deadline(deployment, status.getConditionsList())
            .filter(now::isBefore)
            .map(Result::againAt)
            .orElse(Result.done());
    for (Revision set : rollout.revisions()) {
      wake = wake.or(set.pods().nextAvailability().map(Result::againAt).orElse(Result.done()));
    }
    return wake;
  }
}
