package dev.ballast.deploymentconfig.command;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.deploymentconfig.model.Cause;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.rollout.Status;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Starts rollouts as {@code oc rollout latest} and {@code undo} do on OpenShift. */
final class ManualRollouts {
  private static final int ATTEMPTS = 20;

  private final Session session;

  ManualRollouts(Session session) {
    this.session = session;
  }

  void latest(Key key) {
    long version =
        start(
            key,
            config -> {
              History.read(session.reader(), config)
                  .underWay()
                  .ifPresent(rollout -> {
                    throw new CommandException(
                        "%s is still %s: wait for it, or run oc rollout cancel dc/%s"
                            .formatted(rollout.name(), rollout.phase(), key.name()));
                  });
              return config.json();
            });
    session.out().println("deploymentconfig/" + key.name() + ": started rollout #" + version);
  }

  void undo(Key key, long toRevision) {
    Config before = require(key);
    Revision earlier = earlier(before, toRevision);
    Json template =
        earlier
            .config()
            .map(it -> it.json().at("spec", "template"))
            .filter(Json::exists)
            .orElseThrow(() ->
                new CommandException(earlier.name() + " has no readable " + Names.ENCODED_CONFIG));
    long version =
        start(
            key,
            config ->
                withoutAutomaticImages(config.json()).with(List.of("spec", "template"), template));
    if (earlier.phase() == Revision.Phase.FAILED) {
      session
          .err()
          .println(
              "warning: revision "
                  + earlier.version()
                  + " had failed; --to-revision picks another");
    }
    if (!withoutAutomaticImages(before.json()).equals(before.json())) {
      session
          .err()
          .println(
              "warning: ImageChange triggers are no longer automatic, or they would undo this");
    }
    session
        .out()
        .println(
            "deploymentconfig/%s: started rollout #%d, back to revision %d"
                .formatted(key.name(), version, earlier.version()));
  }

  private Revision earlier(Config config, long toRevision) {
    History history = History.read(session.reader(), config);
    long version = toRevision == 0 ? config.latestVersion() - 1 : toRevision;
    List<Long> known =
        history.all().stream()
            .map(Revision::version)
            .filter(it -> it != config.latestVersion())
            .toList();
    if (known.contains(version)) {
      return history.version(version).orElseThrow();
    }
    throw new CommandException(
        known.isEmpty()
            ? config.name() + " has no earlier revision"
            : "%s has no earlier revision %d; --to-revision takes one of %s"
                .formatted(config.name(), version, known));
  }

  private static Json withoutAutomaticImages(Json config) {
    Json triggers = config.at("spec", "triggers");
    if (!triggers.exists()) {
      return config;
    }
    return config.with(
        List.of("spec", "triggers"),
        triggers.list().stream()
            .map(it ->
                it.at("imageChangeParams", "automatic").isTrue()
                    ? it.with(List.of("imageChangeParams", "automatic"), false)
                    : it)
            .toList());
  }

  /** Returns the version that it started. */
  private long start(Key key, Function<Config, Json> change) {
    Config config = require(key);
    long version = config.latestVersion() + 1;
    for (int attempt = 1; ; attempt++) {
      try {
        raise(config, change.apply(config), version);
        return version;
      } catch (ApiException e) {
        if (!e.isConflict() || attempt == ATTEMPTS) {
          throw e;
        }
      }
      config = require(key);
      if (config.latestVersion() >= version) {
        if (!isDone(config, change)) {
          throw new CommandException(
              "someone else has just started rollout #"
                  + config.latestVersion()
                  + "; nothing was changed");
        }
        return version;
      }
    }
  }

  /** A {@code ConfigChange} trigger may answer the changed template before we do. */
  private static boolean isDone(Config config, Function<Config, Json> change) {
    return change.apply(config).at("spec").equals(config.json().at("spec"));
  }

  /** OpenShift takes the next version from a plain update; a CRD only through the status. */
  private void raise(Config current, Json changed, long version) {
    Config next = Config.of(changed);
    if (current.paused()) {
      throw new CommandException(
          "%s is paused; resume it: kubectl patch dc/%s --type=merge -p '{\"spec\":{\"paused\":false}}'"
              .formatted(current.name(), current.name()));
    }
    if (next.spec().isEmpty()) {
      throw new CommandException(current.name() + ": " + next.obstacle().orElseThrow().message());
    }
    Optional<Cause> cause = Optional.of(Cause.MANUAL);
    Instant now = Instant.now();
    Config stored =
        Config.of(session.writer().update(Config.KIND, Status.starting(next, version, cause, now)));
    if (stored.latestVersion() < version) {
      var _ =
          session
              .writer()
              .update(Config.KIND, Status.starting(stored, version, cause, now), "status");
      stored.obstacle().ifPresent(it -> session.err().println("warning: " + it.message()));
    }
  }

  private Config require(Key key) {
    return Config.find(session.reader(), key).orElseThrow(() -> Config.notFound(key));
  }
}
