package dev.ballast.deploymentconfig.rollout;

import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Hook;
import dev.ballast.deploymentconfig.model.Revision;
import java.time.Instant;
import java.util.Optional;

/**
 * Everything that a decision rests on.
 *
 * @param size {@code spec.replicas}, or what the replicas guard holds it at
 * @param hooks tells what became of a revision's hook
 * @param leadingSince when this process began to run the controller
 */
public record Situation(
    Config config, History history, int size, Hooks hooks, Instant now, Instant leadingSince) {

  /** Looks a hook up. */
  @FunctionalInterface
  public interface Hooks {
    HookState state(Revision revision, Hook hook);
  }

  public Optional<Revision> latest() {
    return history.version(config.latestVersion());
  }
}
