package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Manifests;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.deploymentconfig.conversion.Choices;
import dev.ballast.deploymentconfig.conversion.Conversion;
import dev.ballast.deploymentconfig.conversion.Findings;
import dev.ballast.deploymentconfig.conversion.Report;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.Names;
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
  private final Choices choices;
  private final boolean syncSuspended;
  private final Report report = new Report();
  private final Handover handover;
  private boolean printed;

  /** Where one migration stands. */
  private sealed interface State {}

  private record Ready(Config config, Conversion conversion) implements State {}

  private record Refused(Findings findings) implements State {}

  /** The DeploymentConfig has been deleted, so the only way is forward. */
  private record HalfWay(Json deployment) implements State {}

  private record Done(Json deployment) implements State {}

  /** {@code syncSuspended} is the user's word that no tool will recreate a DeploymentConfig. */
  public Migrations(Session session, Choices choices, boolean syncSuspended) {
    this.session = session;
    this.choices = choices;
    this.syncSuspended = syncSuspended;
    this.handover = new Handover(session.reader(), session.writer());
  }

  /** Migrates a namespace's DeploymentConfigs or, given "", the cluster's. */
  public void runAll(String namespace, boolean dryRun) {
    // An interrupted run may have left only the Deployment.
    List<Key> keys =
        Stream.of(Config.KIND, Handover.DEPLOYMENT.labelled(Selector.parse(Names.MIGRATING)))
            .flatMap(kind -> session.reader().list(kind, namespace).stream())
            .map(it -> Metadata.of(it).key())
            .distinct()
            .sorted(Comparator.comparing(Key::namespace).thenComparing(Key::name))
            .toList();
    if (keys.isEmpty()) {
      session
          .err()
          .println(
              "there is no DeploymentConfig in "
                  + (namespace.isEmpty() ? "any namespace" : "namespace " + namespace));
    }
    run(keys, dryRun);
  }

  public void run(List<Key> keys, boolean dryRun) {
    Map<Key, Findings> findings = new LinkedHashMap<>();
    Map<Key, State> passed = new LinkedHashMap<>();
    for (Key key : keys) {
      Findings own = report.about(subject(key));
      findings.put(key, own);
      attempt(own, () -> passed.put(key, check(key)));
    }
    findings.forEach((key, own) -> {
      State state = passed.get(key);
      if (state instanceof Refused || (state != null && dryRun)) {
        describe(state, own, true);
      } else if (state != null) {
        attempt(own, () -> migrate(key, own));
      }
    });
    report.checkUseOf(choices.images());
    if (dryRun) {
      report.conclude(session.err(), report.inventory(), "dry run");
    } else {
      report.conclude(session.err(), "");
    }
  }

  /** A conflict means that something changed since it was checked, so all is checked again. */
  private static void attempt(Findings findings, Runnable work) {
    for (int attempt = 1; ; attempt++) {
      try {
        work.run();
        return;
      } catch (CommandException | IllegalArgumentException e) {
        findings.refuse(String.valueOf(e.getMessage()));
        return;
      } catch (ApiException e) {
        if (!e.isConflict() || attempt == ATTEMPTS) {
          findings.refuse(e.getMessage() + "; run the command again to resume");
          return;
        }
      }
    }
  }

  private State check(Key key) {
    State state = state(key);
    if (state instanceof Ready(Config config, Conversion conversion)) {
      try {
        handover.rehearse(config, conversion.deployment());
      } catch (ApiException e) {
        throw e.isConflict() || e.isTransient()
            ? e
            : new CommandException("the server would refuse a step: " + e.getMessage());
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
    Conversion conversion = Conversion.of(config, choices);
    Findings findings = conversion.findings();
    Preflight.refusals(session.reader(), syncSuspended, config, conversion)
        .forEach(findings::refuse);
    if (PendingImages.areIn(PendingImages.setAside(conversion.deployment(), config.json()))) {
      findings.warn(
          "--image changes an image, so its pods are replaced by a rollout after the handover");
    }
    return findings.isRefused() ? new Refused(findings) : new Ready(config, conversion);
  }

  private void migrate(Key key, Findings findings) {
    State state = state(key);
    switch (state) {
      case Ready(Config config, Conversion conversion) ->
          complete(key, handover.begin(config, conversion.deployment()), findings);
      case HalfWay(Json deployment) -> complete(key, deployment, findings);
      case Done _, Refused _ -> {}
    }
    describe(state, findings, syncSuspended);
  }

  private void complete(Key key, Json deployment, Findings findings) {
    for (String autoscaler : handover.transfer(deployment)) {
      findings.note(
          "%s now scales deployment/%s; change its manifest too".formatted(autoscaler, key.name()));
    }
    handover.finish(deployment);
    session
        .err()
        .println(
            "%s is now deployment/%s, %s"
                .formatted(
                    subject(key),
                    key.name(),
                    PendingImages.areIn(deployment)
                        ? "and rolls out its new images"
                        : "with the same pods"));
    if (syncSuspended) {
      findings.note("commit the printed manifest in its place before syncing resumes");
    }
  }

  private void describe(State state, Findings findings, boolean withManifest) {
    findings.count();
    Json manifest =
        switch (state) {
          case Refused(Findings refusals) -> {
            findings.addAll(refusals);
            yield null;
          }
          case Ready(Config _, Conversion conversion) -> {
            findings.addAll(conversion.findings());
            yield conversion.deployment();
          }
          case HalfWay(Json deployment) -> {
            findings.note("an earlier run was interrupted half-way");
            yield manifestOf(deployment);
          }
          case Done(Json deployment) -> {
            findings.note("already migrated");
            yield manifestOf(deployment);
          }
        };
    if (manifest != null && withManifest) {
      session.out().print((printed ? "---\n" : "") + Manifests.print(List.of(manifest)));
      session.out().flush();
      printed = true;
    }
  }

  private static Json manifestOf(Json deployment) {
    Json live = PendingImages.applied(deployment);
    return DesiredObjects.pick(live, "apiVersion", "kind")
        .with(
            "metadata",
            DesiredObjects.pick(live.at("metadata"), "name", "namespace", "labels", "annotations"))
        .with("spec", live.at("spec").with("paused", null))
        .with(List.of("metadata", "labels", Names.MIGRATING), null)
        .with(List.of("metadata", "labels", Names.MIGRATING_REVISION), null)
        .with(List.of("metadata", "annotations", "deployment.kubernetes.io/revision"), null);
  }

  private static String subject(Key key) {
    return "namespace " + key.namespace() + ": deploymentconfig/" + key.name();
  }
}
