package dev.ballast.deploymentconfig.rollout;

import dev.ballast.api.Result;
import dev.ballast.deploymentconfig.model.Cause;
import dev.ballast.deploymentconfig.model.Hook;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.model.Stage;
import java.time.Duration;
import java.util.Optional;

/** The next thing to do for a DeploymentConfig. Each is safe to repeat after a crash. */
public sealed interface Step {
  /** Nothing, until something changes or {@code until} comes. */
  record Wait(Result until) implements Step {}

  /** Raises {@code status.latestVersion}; with no cause, to catch up with an adopted revision. */
  record Trigger(long version, Optional<Cause> cause) implements Step {}

  /** Creates the latest version's ReplicationController. */
  record Create(int size) implements Step {}

  /** Cancels a rollout for a newer version. */
  record Supersede(Revision revision) implements Step {}

  /** Makes a rollout {@code Running}, and starts its clocks. */
  record Start(Revision revision, Stage stage, int size) implements Step {}

  /** Moves a rollout to a later stage, with any warning about the one that it leaves. */
  record Enter(Revision revision, Stage stage, String warning) implements Step {}

  /** Creates a hook's pod, or finds it, and records which pod it is. */
  record Launch(Revision revision, Hook hook, Duration timeLeft) implements Step {}

  /** Resizes a revision as part of a rollout. */
  record Roll(Revision revision, int size) implements Step {}

  /** Resizes a revision between rollouts: scaling, and rolling back. */
  record Settle(Revision revision, int size) implements Step {}

  /** Ends a rollout well. */
  record Complete(Revision revision, String warning) implements Step {}

  /** Ends a rollout badly, and stops its hooks. */
  record Fail(Revision revision, String why) implements Step {}

  /** Deletes a revision that is past the history limit. */
  record Prune(Revision revision) implements Step {}
}
