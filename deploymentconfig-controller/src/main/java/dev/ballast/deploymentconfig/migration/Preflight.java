package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.deploymentconfig.conversion.Conversion;
import dev.ballast.deploymentconfig.conversion.PodSelectors;
import dev.ballast.deploymentconfig.conversion.Tracking;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.model.Spec;
import dev.ballast.deploymentconfig.model.Templates;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the cluster's reasons not to migrate a DeploymentConfig, without changing anything. */
final class Preflight {
  private final Reader reader;
  private final boolean syncSuspended;
  private final Config config;
  private final String namespace;
  private final List<String> refusals = new ArrayList<>();

  private Preflight(Reader reader, boolean syncSuspended, Config config) {
    this.reader = reader;
    this.syncSuspended = syncSuspended;
    this.config = config;
    this.namespace = config.metadata().namespace();
  }

  static List<String> refusals(
      Reader reader, boolean syncSuspended, Config config, Conversion conversion) {
    var preflight = new Preflight(reader, syncSuspended, config);
    preflight.checkOwnership();
    config
        .spec()
        .ifPresentOrElse(
            preflight::checkRollout,
            () -> preflight.refusals.add(config.obstacle().orElseThrow().message()));
    preflight.checkSelectors(conversion);
    preflight.checkRivals(conversion);
    return preflight.refusals;
  }

  private void checkOwnership() {
    if (config.metadata().isDeleting()) {
      refusals.add("it is being deleted");
    }
    config
        .metadata()
        .controller()
        .ifPresent(owner ->
            refusals.add(
                "it is controlled by %s %s, which would recreate it"
                    .formatted(owner.kind(), owner.name())));
    checkTracking("it", config.json());
    for (var autoscaler : Autoscalers.of(reader, config.metadata().key())) {
      checkTracking("its " + autoscaler.name(), autoscaler.object());
    }
    reader
        .get(Handover.DEPLOYMENT, config.metadata().key())
        .filter(it -> !Handover.sourceOf(it).equals(config.metadata().uid()))
        .ifPresent(_ -> refusals.add("an unrelated Deployment has that name"));
  }

  private void checkTracking(String subject, Json object) {
    Tracking.tools(object)
        .filter(_ -> !syncSuspended)
        .ifPresent(tools ->
            refusals.add(
                "%s is tracked by %s, which would put it back: suspend syncing, then pass --sync-suspended"
                    .formatted(subject, tools)));
  }

  private void checkRollout(Spec spec) {
    History history = History.read(reader, config);
    Revision latest = history.version(config.latestVersion()).orElse(null);
    if (latest == null) {
      refusals.add("its latest version has not been rolled out");
    } else if (latest.phase() != Revision.Phase.COMPLETE) {
      refusals.add(
          "its latest rollout, %s, is %s and not Complete"
              .formatted(latest.name(), latest.phase()));
    } else if (latest
        .spec()
        .filter(it -> Templates.same(it.template(), spec.template()))
        .isEmpty()) {
      refusals.add("its template has not been rolled out: run ballast dc latest " + config.name());
    } else if (history.without(latest).sum(Revision::replicas) > 0) {
      refusals.add("an earlier revision still has replicas");
    } else if (latest.replicas() != spec.replicas()
        && !Conversion.isPausedForMigration(config.json())) {
      refusals.add(
          "it asks for %d replicas, and %s has %d: let it settle"
              .formatted(spec.replicas(), latest.name(), latest.replicas()));
    }
  }

  private void checkSelectors(Conversion conversion) {
    List<Json> objects =
        PodSelectors.TYPES.stream()
            .flatMap(type ->
                reader.list(Kind.json(type), namespace).stream()
                    .map(it -> it.with("kind", type.kind())))
            .toList();
    refusals.addAll(
        PodSelectors.losing(
            config.name(), conversion.podLabels(), Set.of(config.latestName()), objects));
  }

  /** The pods have no owner for a moment, and any set that selects them would take them. */
  private void checkRivals(Conversion conversion) {
    Map<String, String> labels =
        DesiredObjects.overlay(
            conversion.podLabels(), Map.of(Names.POD_REVISION, config.latestName()));
    Stream.concat(
            reader.list(Kinds.REPLICATION_CONTROLLER, namespace).stream()
                .filter(it -> !it.getMetadata().getName().equals(config.latestName()))
                .filter(it -> Selector.of(it.getSpec().getSelectorMap()).matches(labels))
                .map(it -> "ReplicationController " + it.getMetadata().getName()),
            reader.list(Kinds.REPLICA_SET, namespace).stream()
                .filter(it -> Selector.of(it.getSpec().getSelector()).matches(labels))
                .map(it -> "ReplicaSet " + it.getMetadata().getName()))
        .forEach(rival -> refusals.add(rival + " selects its pods too, and would adopt them"));
  }
}
