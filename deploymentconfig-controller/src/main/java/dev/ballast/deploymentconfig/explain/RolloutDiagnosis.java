package dev.ballast.deploymentconfig.explain;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.conversion.Conversion;
import dev.ballast.deploymentconfig.model.Condition;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Hook;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.model.Spec;
import dev.ballast.deploymentconfig.model.Templates;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a DeploymentConfig's rollout stands, and what to do about it. */
record RolloutDiagnosis(String text, List<String> advice) {
  private static final String NO_CONTROLLER =
      "If this lasts, check that deploymentconfig-controller is running";

  static RolloutDiagnosis of(Config config, History history, boolean historyWithheld) {
    String target = "-n " + config.metadata().namespace() + " dc/" + config.name();
    if (Conversion.isPausedForMigration(config.json())) {
      return advised(
          "Its migration to a Deployment is unfinished", "Resume it: ballast dc migrate " + target);
    }
    if (config.obstacle().isPresent()) {
      return advised(
          "No rollout can start: " + config.obstacle().get().message(),
          "Fix it: kubectl edit " + target);
    }
    if (historyWithheld) {
      Json progress = Condition.find(config.status(), Condition.PROGRESSING);
      return new RolloutDiagnosis(
          progress.exists()
              ? "Its status says: " + progress.at("message").text()
              : "It has no status",
          List.of());
    }
    Optional<Revision> underWay = history.underWay();
    if (underWay.isPresent()) {
      return underWay(underWay.get(), target);
    }
    if (config.paused()) {
      return advised(
          "It is paused, so it is not rolled out, scaled or rolled back",
          "Resume it: kubectl patch "
              + target
              + " --type=merge -p '{\"spec\":{\"paused\":false}}'");
    }
    return history
        .version(config.latestVersion())
        .map(latest -> ended(config, history, latest, target))
        .orElseGet(() -> unstarted(config, target));
  }

  private static RolloutDiagnosis underWay(Revision rollout, String target) {
    String text = "Rollout #" + rollout.version() + " is " + rollout.phase();
    Optional<Hook> hook =
        rollout.stage().flatMap(stage -> rollout.spec().flatMap(it -> it.strategy().hook(stage)));
    if (hook.isPresent()) {
      return advised(
          text + ", and waits for its " + hook.get().stage() + " hook",
          "Read its output: kubectl logs -n "
              + rollout.metadata().namespace()
              + " "
              + hook.get().podName(rollout.name()),
          "To give up: oc rollout cancel " + target);
    }
    return rollout.phase() == Revision.Phase.RUNNING
        ? advised(text, "To give up: oc rollout cancel " + target)
        : advised(text, NO_CONTROLLER);
  }

  private static RolloutDiagnosis ended(
      Config config, History history, Revision latest, String target) {
    String rollout = "Rollout #" + latest.version();
    if (latest.phase() == Revision.Phase.FAILED) {
      String why = latest.annotation(Names.FAILURE);
      return advised(
          rollout
              + (latest.cancelled() ? " was cancelled" : " failed")
              + (why.isEmpty() ? "" : " (" + why + ")")
              + history
                  .active()
                  .map(it -> ", and revision " + it.version() + " serves instead")
                  .orElse(", and there is no revision to return to"),
          "Fix the template, or try again: oc rollout retry " + target,
          history
              .active()
              .map(it ->
                  "Or put the template back: ballast dc undo "
                      + target
                      + " --to-revision "
                      + it.version())
              .orElse(""));
    }
    Spec spec = config.spec().orElseThrow();
    if (!config.isObserved()) {
      return advised(
          rollout + " is complete, but the latest change has not been acted on", NO_CONTROLLER);
    }
    if (latest.spec().filter(it -> Templates.same(it.template(), spec.template())).isEmpty()) {
      return advised(
          rollout + " is complete, but the template has changed since",
          "Roll it out: ballast dc latest " + target);
    }
    return advised(
        rollout + " is complete" + (spec.test() ? ", and test: true keeps it at 0 replicas" : ""));
  }

  private static RolloutDiagnosis unstarted(Config config, String target) {
    Json progress = Condition.find(config.status(), Condition.PROGRESSING);
    if (progress.at("status").text().equals("False")) {
      return advised(
          "No rollout can start: " + progress.at("message").text(),
          "Fix the cause; it is tried again by itself");
    }
    return config.latestVersion() == 0 && config.spec().orElseThrow().triggers().isEmpty()
        ? advised(
            "It has no trigger, and has never been rolled out",
            "Start it: ballast dc latest " + target)
        : advised("Its rollout has not started", NO_CONTROLLER);
  }

  private static RolloutDiagnosis advised(String text, String... advice) {
    return new RolloutDiagnosis(text, Stream.of(advice).filter(it -> !it.isEmpty()).toList());
  }
}
