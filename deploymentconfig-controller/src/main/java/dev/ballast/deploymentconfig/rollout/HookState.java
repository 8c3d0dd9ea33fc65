package dev.ballast.deploymentconfig.rollout;

/** What became of a hook. */
public sealed interface HookState {
  /** No pod is recorded for it. */
  record Due() implements HookState {}

  /** Its pod has yet to finish, or an earlier attempt's has yet to go. */
  record Busy() implements HookState {}

  /** Its pod succeeded. */
  record Succeeded() implements HookState {}

  /** Its pod failed, vanished or could not be created. */
  record Failed(String why) implements HookState {}
}
