package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Manifests;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs {@code ballast dc migrate}: checks every DeploymentConfig, then migrates those that pass.
 */
public final class Migrations {
  private static final int ATTEMPTS = 10;

  private final Session session;
  private final Consent consent;
  private final Handover handover;
  private boolean printed;

  /** Where one migration stands. */
  private sealed interface State {}

  private record Ready(Conversion conversion) implements State {}

  /** The DeploymentConfig has been deleted, so the only way is forward. */
  private record HalfWay(Json deployment) implements State {}

  private record Done(Json deployment) implements State {}

  public Migrations(Session session, Consent consent) {
    this.session = session;
    this.consent = consent;
    this.handover = new Handover(session.reader(), session.writer());
  }

  /** The namespace's DeploymentConfigs, and what an interrupted run left half-way. */
  public List<Key> everything() {
    List<Key> keys =
        Stream.of(Config.KIND, Handover.DEPLOYMENT.labelled(Selector.parse(Names.MIGRATING)))
            .flatMap(kind -> session.reader().list(kind, session.namespace()).stream())
            .map(it -> Metadata.of(it).key())
            .distinct()
            .sorted(Comparator.comparing(Key::name))
            .toList();
    if (keys.isEmpty()) {
      session.err().println("there is no DeploymentConfig in namespace " + session.namespace());
    }
    return keys;
  }

  public void run(List<Key> keys, boolean dryRun) {
    List<String> failures = new ArrayList<>();
    Map<Key, State> passed = new LinkedHashMap<>();
    for (Key key : keys) {
      attempt(key, failures, () -> passed.put(key, check(key)));
    }
    passed.forEach((key, state) -> {
      if (dryRun) {
        describe(key, state, true);
      } else {
        attempt(key, failures, () -> migrate(key));
      }
    });
    if (!failures.isEmpty()) {
      throw new CommandException(String.join("\n", failures));
    }
  }

  /** A conflict means that something changed since it was checked, so all is checked again. */
  private static void attempt(Key key, List<String> failures, Runnable work) {
    for (int attempt = 1; ; attempt++) {
      try {
        work.run();
        return;
      } catch (CommandException e) {
        failures.add(String.valueOf(e.getMessage()));
        return;
      } catch (ApiException e) {
        if (!e.isConflict() || attempt == ATTEMPTS) {
          failures.add(
              "deploymentconfig/%s: %s; run the command again to resume"
                  .formatted(key.name(), e.getMessage()));
          return;
        }
      }
    }
  }

  private State check(Key key) {
    State state = state(key);
    if (state instanceof Ready(Conversion conversion)) {
      try {
        handover.rehearse(conversion);
      } catch (ApiException e) {
        throw e.isConflict() || e.isTransient()
            ? e
            : refusal(key, List.of("the server would refuse a step: " + e.getMessage()));
      }
    }
    return state;
  }

  private State state(Key key) {
    Optional<Config> found = Config.find(session.reader(), key);
    Optional<Json> deployment = session.reader().get(Handover.DEPLOYMENT, key);
    String source = deployment.map(Handover::sourceOf).orElse("");
    Optional<Config> live = found.filter(it -> !it.metadata().isDeleting());
    if (!source.isEmpty() && live.filter(it -> it.metadata().uid().equals(source)).isEmpty()) {
      return new HalfWay(deployment.orElseThrow());
    }
    if (found.isEmpty()) {
      return deployment
          .filter(it ->
              it.at("spec", "template", "metadata", "labels", Names.POD_CONFIG)
                  .text()
                  .equals(key.name()))
          .map(Done::new)
          .orElseThrow(() -> Config.notFound(key));
    }
    Config config = found.get();
    List<String> refusals = Preflight.refusals(session.reader(), consent, config);
    if (!refusals.isEmpty()) {
      throw refusal(key, refusals);
    }
    return new Ready(new Conversion(config, config.spec().orElseThrow()));
  }

  private void migrate(Key key) {
    State state = state(key);
    if (state instanceof Done) {
      describe(key, state, consent.syncSuspended());
      return;
    }
    Json deployment =
        state instanceof Ready(Conversion conversion)
            ? handover.begin(conversion)
            : ((HalfWay) state).deployment();
    for (String autoscaler : handover.transfer(deployment)) {
      session
          .err()
          .println(
              "horizontalpodautoscaler/%s now scales deployment/%s; change its manifest too"
                  .formatted(autoscaler, key.name()));
    }
    handover.finish(deployment);
    describe(key, state, consent.syncSuspended());
    session
        .err()
        .println(
            "deploymentconfig/%s is now deployment/%s, with the same pods"
                .formatted(key.name(), key.name()));
    if (consent.syncSuspended()) {
      session.err().println("commit the printed manifest in its place before syncing resumes");
    }
  }

  private void describe(Key key, State state, boolean withManifest) {
    String subject = "deploymentconfig/" + key.name() + ": ";
    Json manifest =
        switch (state) {
          case Ready(Conversion conversion) -> {
            session.err().println(subject + "dropped " + String.join(", ", conversion.dropped()));
            yield conversion.deployment();
          }
          case HalfWay(Json deployment) -> {
            session.err().println(subject + "an earlier run was interrupted half-way");
            yield manifestOf(deployment);
          }
          case Done(Json deployment) -> {
            session.err().println(subject + "already migrated");
            yield manifestOf(deployment);
          }
        };
    if (withManifest) {
      session.out().print((printed ? "---\n" : "") + Manifests.print(List.of(manifest)));
      session.out().flush();
      printed = true;
    }
  }

  private static Json manifestOf(Json live) {
    return DesiredObjects.pick(live, "apiVersion", "kind")
        .with(
            "metadata",
            DesiredObjects.pick(live.at("metadata"), "name", "namespace", "labels", "annotations"))
        .with("spec", live.at("spec").with("paused", null))
        .with(List.of("metadata", "labels", Names.MIGRATING), null)
        .with(List.of("metadata", "labels", Names.MIGRATING_REVISION), null)
        .with(List.of("metadata", "annotations", "deployment.kubernetes.io/revision"), null);
  }

  private static CommandException refusal(Key key, List<String> reasons) {
    return new CommandException(
        "deploymentconfig/%s is not migrated:\n  %s"
            .formatted(key.name(), String.join("\n  ", reasons)));
  }
}
