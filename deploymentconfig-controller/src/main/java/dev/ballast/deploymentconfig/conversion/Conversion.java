package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.workload.IntOrPercent;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.Hook;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Spec;
import dev.ballast.deploymentconfig.model.Strategy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The Deployment that stands for a valid DeploymentConfig, what it loses, and what forbids it. */
public record Conversion(Config config, Spec spec) {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final Set<String> CARRIED_METADATA =
      Set.of("name", "namespace", "labels", "annotations");
  private static final Set<String> CARRIED_SPEC =
      Set.of(
          "replicas",
          "selector",
          "template",
          "strategy",
          "triggers",
          "minReadySeconds",
          "revisionHistoryLimit",
          "paused",
          "test");

  /** Why {@code config} cannot become a Deployment, as far as it shows by itself. */
  static List<String> refusals(Config config, Consent consent) {
    if (config.spec().isEmpty()) {
      return List.of(config.obstacle().orElseThrow().message());
    }
    Spec spec = config.spec().get();
    List<String> refusals = new ArrayList<>();
    for (Hook hook : spec.strategy().hooks()) {
      refusals.add(
          "it has a %s hook, and a Deployment has none: move it to an init container or a Job"
              .formatted(hook.stage()));
    }
    if (spec.strategy().custom()) {
      refusals.add("it has a Custom strategy or customParams: use plain Rolling or Recreate first");
    }
    if (spec.test()) {
      refusals.add("it has test: true, which a Deployment cannot express");
    }
    spec.containerWithoutImage()
        .ifPresent(it -> refusals.add("container " + it + " has a blank image: set it first"));
    if (spec.triggers().contains(Spec.IMAGE_CHANGE) && !consent.pinImages()) {
      refusals.add(
          "it has an ImageChange trigger: pass --pin-images to keep its images as they are");
    }
    if (spec.paused() && !isPausedForMigration(config)) {
      refusals.add("it is paused: resume it first");
    }
    return refusals;
  }

  public static boolean isPausedForMigration(Config config) {
    return config.paused() && config.json().at("metadata", "annotations", Names.MIGRATING).exists();
  }

  Json deployment() {
    Json metadata =
        Json.EMPTY
            .with("name", config.name())
            .with("namespace", config.json().at("metadata", "namespace"))
            .with("labels", carried("labels"))
            .with("annotations", carried("annotations"));
    Map<String, String> selector =
        spec.selector().containsKey(Names.POD_CONFIG)
            ? config.labelling(spec.selector())
            : spec.selector();
    Json template =
        Json.EMPTY
            .with(
                "metadata",
                spec.template()
                    .with(List.of("metadata", "labels"), podLabels())
                    .at("metadata")
                    .with("creationTimestamp", null))
            .with("spec", spec.template().at("spec"));
    return Json.EMPTY
        .with("apiVersion", Kinds.DEPLOYMENT.type().apiVersion())
        .with("kind", Kinds.DEPLOYMENT.type().kind())
        .with("metadata", metadata)
        .with(
            "spec",
            Json.EMPTY
                .with("replicas", spec.replicas())
                .with(
                    "minReadySeconds", spec.minReadySeconds() == 0 ? null : spec.minReadySeconds())
                .with("revisionHistoryLimit", spec.historyLimit())
                .with("progressDeadlineSeconds", spec.strategy().timeout().toSeconds())
                .with("strategy", strategy())
                .with(List.of("selector", "matchLabels"), selector)
                .with("template", template));
  }

  /** Services may select the label that every DeploymentConfig's pods carry, so it stays. */
  public Map<String, String> podLabels() {
    return config.labelling(spec.template().at("metadata", "labels").texts());
  }

  /** Everything that the Deployment does not carry over, by name. */
  List<String> dropped() {
    Json json = config.json();
    List<String> dropped = new ArrayList<>();
    others(json, "", Set.of("apiVersion", "kind", "metadata", "spec"), dropped);
    others(json.at("metadata"), "metadata.", CARRIED_METADATA, dropped);
    for (String field : List.of("labels", "annotations")) {
      json.at("metadata", field).texts().entrySet().stream()
          .filter(it -> !isCarried(it) && !it.getKey().equals(Names.MIGRATING))
          .forEach(it -> dropped.add("metadata." + field + "[" + it.getKey() + "]"));
    }
    others(json.at("spec"), "spec.", CARRIED_SPEC, dropped);
    others(spec.template(), "spec.template.", Set.of("metadata", "spec"), dropped);
    boolean rolling = spec.strategy().rolling();
    String params = Strategy.paramsField(rolling);
    others(json.at("spec", "strategy"), "spec.strategy.", Set.of("type", params), dropped);
    others(
        json.at("spec", "strategy", params),
        "spec.strategy." + params + ".",
        rolling ? Set.of("timeoutSeconds", "maxSurge", "maxUnavailable") : Set.of("timeoutSeconds"),
        dropped);
    if (spec.triggers().contains(Spec.IMAGE_CHANGE)) {
      dropped.add(
          "the ImageChange trigger (OpenShift's equivalent is the annotation"
              + " image.openshift.io/triggers)");
    }
    if (!spec.triggers().contains(Spec.CONFIG_CHANGE)) {
      dropped.add("manual-only triggering (every change to the template now rolls out)");
    }
    dropped.add("the revision history");
    dropped.add("automatic rollback");
    return dropped;
  }

  /** The DeploymentConfig that an autoscaler targets. */
  static Optional<String> scaledName(Json autoscaler) {
    Json target = autoscaler.at("spec", "scaleTargetRef");
    return Optional.of(target.at("name").text())
        .filter(_ -> target.at("kind").text().equals(Config.TYPE.kind()));
  }

  static Json repointed(Json autoscaler) {
    ResourceType type = Kinds.DEPLOYMENT.type();
    return autoscaler
        .with(List.of("spec", "scaleTargetRef", "apiVersion"), type.apiVersion())
        .with(List.of("spec", "scaleTargetRef", "kind"), type.kind());
  }

  private Json strategy() {
    Strategy strategy = spec.strategy();
    if (!strategy.rolling()) {
      return Json.EMPTY.with("type", "Recreate");
    }
    return Json.EMPTY
        .with("type", "RollingUpdate")
        .with(List.of("rollingUpdate", "maxSurge"), bound(strategy.maxSurge()))
        .with(List.of("rollingUpdate", "maxUnavailable"), bound(strategy.maxUnavailable()));
  }

  private static Object bound(IntOrPercent bound) {
    return bound.percent() ? bound.toString() : Integer.valueOf(bound.value());
  }

  private @Nullable Map<String, String> carried(String field) {
    Map<String, String> kept = new LinkedHashMap<>(config.json().at("metadata", field).texts());
    kept.entrySet().removeIf(it -> !isCarried(it));
    return kept.isEmpty() ? null : kept;
  }

  private boolean isCarried(Map.Entry<String, String> entry) {
    return !entry.getKey().equals(LAST_APPLIED)
        && !entry.getKey().equals(Names.MIGRATING)
        && !Tracking.isMark(config.json(), entry);
  }

  private static void others(Json object, String path, Set<String> carried, List<String> dropped) {
    object
        .fields()
        .forEach((name, value) -> {
          if (!carried.contains(name) && value.exists() && !value.equals(Json.EMPTY)) {
            dropped.add(path + name);
          }
        });
  }
}
