package dev.ballast.deploymentconfig.rollout;

import dev.ballast.api.Result;
import dev.ballast.deploymentconfig.model.Cause;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.model.Spec;
import java.util.List;
import java.util.Optional;

/** Decides a DeploymentConfig's next step: its versions, its size at rest and its history. */
public final class Plan {
  private Plan() {}

  public static Step next(Situation situation) {
    Step step =
        catchUp(situation)
            .or(() -> endCancelled(situation.history()))
            .or(() -> supersedeOvertaken(situation.history()))
            .or(() -> newVersion(situation))
            .or(() -> situation.history().underWay().map(it -> Rollout.next(situation, it)))
            .or(() -> settle(situation))
            .orElse(new Step.Wait(Result.done()));
    return step instanceof Step.Wait ? prune(situation).orElse(step) : step;
  }

  private static Optional<Step> catchUp(Situation situation) {
    return situation
        .history()
        .newest(it -> it.version() > situation.config().latestVersion())
        .map(it -> new Step.Trigger(it.version(), Optional.empty()));
  }

  private static Optional<Step> endCancelled(History history) {
    return history
        .newest(it -> !it.ended() && it.cancelled())
        .map(it ->
            new Step.Fail(
                it,
                it.annotation(Names.REASON).isEmpty() ? "cancelled" : it.annotation(Names.REASON)));
  }

  private static Optional<Step> supersedeOvertaken(History history) {
    return history
        .newest(it -> !it.ended() && it.version() < history.all().getLast().version())
        .map(Step.Supersede::new);
  }

  private static Optional<Step> newVersion(Situation situation) {
    Config config = situation.config();
    if (config.paused() || config.obstacle().isPresent()) {
      return Optional.empty();
    }
    long version = config.latestVersion();
    Optional<Revision> latest = situation.latest();
    if (version > 0 && latest.isEmpty()) {
      return Optional.of(
          situation
              .history()
              .underWay()
              .<Step>map(Step.Supersede::new)
              .orElse(new Step.Create(situation.size())));
    }
    Optional<Spec> rolledOut = latest.flatMap(Revision::spec);
    if (latest.isPresent() && rolledOut.isEmpty()) {
      // With nothing to compare with, restart no pod.
      return Optional.empty();
    }
    return Cause.between(rolledOut, config.spec().orElseThrow())
        .map(cause -> new Step.Trigger(version + 1, Optional.of(cause)));
  }

  /** The active revision gets the whole size, and only then do the others lose theirs. */
  private static Optional<Step> settle(Situation situation) {
    Optional<Spec> spec = situation.config().spec().filter(it -> !it.paused());
    if (spec.isEmpty()) {
      return Optional.empty();
    }
    int size = spec.get().test() ? 0 : situation.size();
    History history = situation.history();
    Optional<Revision> active = history.active();
    return active
        .filter(it -> it.replicas() != size || it.progressed().isPresent())
        .<Step>map(it -> new Step.Settle(it, size))
        .or(() ->
            active
                .map(history::without)
                .orElse(history)
                .newest(it -> it.replicas() > 0)
                .map(it -> new Step.Settle(it, 0)));
  }

  private static Optional<Step> prune(Situation situation) {
    History history = situation.history();
    long kept = history.active().map(Revision::version).orElse(situation.config().latestVersion());
    int limit = situation.config().spec().map(Spec::historyLimit).orElse(Integer.MAX_VALUE);
    List<Revision> old = history.all().stream().filter(it -> it.version() < kept).toList();
    return old.stream()
        .limit(Math.max(0, old.size() - limit))
        .filter(it -> it.ended() && it.footprint() == 0 && it.counts().terminating() == 0)
        .findFirst()
        .map(Step.Prune::new);
  }
}
