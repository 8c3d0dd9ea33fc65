package dev.ballast.deploymentconfig.rollout;

import dev.ballast.api.Events;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.deploymentconfig.model.Cause;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.model.Stage;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;

/**
 * Carries out steps. Every change to a revision fails if the revision changed since it was read.
 */
public final class Deployer {
  private static final Kind<Json> WHOLE = Kind.json(Kinds.REPLICATION_CONTROLLER.type());

  private final HookPods hooks;
  private final Writer writer;
  private final Events events;

  @Inject
  Deployer(HookPods hooks, Writer writer, Events events) {
    this.hooks = hooks;
    this.writer = writer;
    this.events = events;
  }

  /** Takes one step, and returns the DeploymentConfig as it then is. */
  public Config take(Step step, Situation situation) {
    Config config = situation.config();
    String now = situation.now().toString();
    switch (step) {
      case Step.Wait _ -> {}
      case Step.Trigger(long version, Optional<Cause> cause) -> {
        Json next = Status.starting(config, version, cause, situation.now());
        return Config.of(writer.updateStatus(Config.KIND, config.json(), next, Pace.NOW));
      }
      case Step.Create(int size) -> {
        var _ = writer.create(WHOLE, DesiredObjects.revision(config, size));
        tell(
            config,
            "DeploymentCreated",
            "Created new replication controller \"%s\" for version %d"
                .formatted(config.latestName(), config.latestVersion()));
      }
      case Step.Supersede(Revision revision) -> supersede(situation, revision);
      case Step.Start(Revision revision, Stage stage, int size) ->
          annotate(
              revision,
              Map.of(
                  Names.PHASE, Revision.Phase.RUNNING,
                  Names.DESIRED, size,
                  Names.STAGE, stage,
                  Names.STARTED, now,
                  Names.PROGRESSED, now),
              Names.HOOK_POD,
              Names.FAILURE);
      case Step.Enter(Revision revision, Stage stage, String warning) -> {
        annotate(revision, Map.of(Names.STAGE, stage, Names.PROGRESSED, now), Names.HOOK_POD);
        warn(config, "RolloutWarning", revision, warning);
      }
      case Step.Launch launch ->
          hooks
              .launch(launch)
              .ifPresent(uid -> {
                annotate(launch.revision(), Map.of(Names.HOOK_POD, uid));
                tell(
                    config,
                    "HookStarted",
                    "Running pod " + launch.hook().podName(launch.revision().name()));
              });
      case Step.Roll(Revision revision, int size) -> resize(config, revision, size, now);
      case Step.Settle(Revision revision, int size) -> resize(config, revision, size, null);
      case Step.Complete(Revision revision, String warning) -> {
        annotate(
            revision,
            Map.of(Names.PHASE, Revision.Phase.COMPLETE),
            Names.DESIRED,
            Names.STAGE,
            Names.PROGRESSED,
            Names.HOOK_POD);
        warn(config, "RolloutWarning", revision, warning);
      }
      case Step.Fail(Revision revision, String why) -> {
        hooks.stop(revision);
        annotate(revision, Map.of(Names.PHASE, Revision.Phase.FAILED, Names.FAILURE, why));
        warn(config, revision.cancelled() ? "RolloutCancelled" : "RolloutFailed", revision, why);
      }
      case Step.Prune(Revision revision) -> {
        var _ = writer.delete(WHOLE.type(), revision.metadata(), Deletion.BACKGROUND.ifUnchanged());
      }
    }
    return config;
  }

  private void supersede(Situation situation, Revision revision) {
    if (situation.latest().isEmpty() && situation.config().obstacle().isEmpty()) {
      // A template that the server would refuse must not cost a healthy rollout.
      var _ =
          writer
              .rehearsal()
              .create(WHOLE, DesiredObjects.revision(situation.config(), situation.size()));
    }
    annotate(
        revision,
        Map.of(Names.CANCELLED, true, Names.REASON, "newer deployment was found running"));
  }

  private void resize(Config config, Revision revision, int size, @Nullable String progressed) {
    patch(
        revision, Collections.singletonMap(Names.PROGRESSED, progressed), Map.of("replicas", size));
    if (size != revision.replicas()) {
      tell(
          config,
          "ReplicationControllerScaled",
          "Scaled replication controller \"%s\" from %d to %d"
              .formatted(revision.name(), revision.replicas(), size));
    }
  }

  private void annotate(Revision revision, Map<String, ?> set, String... removed) {
    Map<String, @Nullable String> annotations = new HashMap<>();
    set.forEach((name, value) -> annotations.put(name, String.valueOf(value)));
    for (String name : removed) {
      annotations.put(name, null);
    }
    patch(revision, annotations, Map.of());
  }

  private void patch(Revision revision, Object annotations, Map<String, Integer> spec) {
    Metadata metadata = revision.metadata();
    var guarded = Map.of("resourceVersion", metadata.version(), "annotations", annotations);
    var _ =
        writer.patch(
            Kinds.REPLICATION_CONTROLLER,
            metadata.key(),
            Patch.merge(Map.of("metadata", guarded, "spec", spec)));
  }

  private void tell(Config config, String reason, String message) {
    events.normal(Config.KIND, config.json(), reason, message);
  }

  private void warn(Config config, String reason, Revision revision, String message) {
    if (!message.isEmpty()) {
      events.warning(Config.KIND, config.json(), reason, revision.name() + ": " + message);
    }
  }
}
