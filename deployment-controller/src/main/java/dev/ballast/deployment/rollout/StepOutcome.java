package dev.ballast.deployment.rollout;

/** What the status must tell of one reconcile's writes to ReplicaSets. */
public sealed interface StepOutcome {
  StepOutcome ORDINARY = new Ordinary();
  StepOutcome CREATED = new Created();

  record Ordinary() implements StepOutcome {}

  record Created() implements StepOutcome {}

  record CreateFailed(String message) implements StepOutcome {}

  record UpdateRefused(String message) implements StepOutcome {}
}
