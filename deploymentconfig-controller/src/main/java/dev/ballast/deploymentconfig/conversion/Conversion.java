package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Deployment that stands for a DeploymentConfig, what it loses, and what forbids it.
 *
 * <p>Checks and defaults come from an example of what the DeploymentConfig could render to. What is
 * written comes from the DeploymentConfig itself, so its parameters stay.
 */
public final class Conversion {
  /** The fields whose values move to another part of the object, and their names there. */
  public static final Map<String, String> MOVED_FIELDS =
      Map.of("timeoutSeconds", "progressDeadlineSeconds");

  /** One with no type stays, to be refused. */
  private static final Set<String> KNOWN_TRIGGERS =
      Set.of(Spec.CONFIG_CHANGE, Spec.IMAGE_CHANGE, "");

  private static final String ROLLBACK = "ballast.dev/rollback-on-failure";
  private static final IntOrPercent DEFAULT_BOUND = new IntOrPercent(25, true);

  private final Json config;
  private final Parameters parameters;
  private final Choices choices;
  private final Spec spec;
  private final Findings findings = new Findings();
  private final Images images;
  private final Json deployment;

  private Conversion(Json config, Parameters parameters, Choices choices, boolean live) {
    this.config = config;
    this.parameters = parameters;
    this.choices = choices;
    this.spec = Spec.of(withKnownTriggers(parameters.example(config)));
    findings.count();
    checkFeatures(live);
    this.images = new Images(config, parameters, choices, live, findings);
    this.deployment = build();
    describeLosses();
  }

  /** Converts a manifest, or throws {@link IllegalArgumentException} naming the invalid field. */
  static Conversion of(Json config, Parameters parameters, Choices choices) {
    return new Conversion(config, parameters, choices, false);
  }

  /** The same, for one in a cluster. */
  public static Conversion of(Config config, Choices choices) {
    var conversion = new Conversion(config.json(), Parameters.NONE, choices, true);
    Mentions.find(conversion.deployment).forEach(conversion.findings::warn);
    return conversion;
  }

  public static boolean isPausedForMigration(Json config) {
    return config.at("spec", "paused").isTrue()
        && config.at("metadata", "annotations", Names.MIGRATING).exists();
  }

  public Json deployment() {
    return deployment;
  }

  public Findings findings() {
    return findings;
  }

  public String name() {
    return config.at("metadata", "name").text();
  }

  /** Services may select the label that every DeploymentConfig's pods carry, so it stays. */
  public Map<String, String> podLabels() {
    return labelling(config.at("spec", "template", "metadata", "labels").texts());
  }

  /** OpenShift ignores a trigger of any other type, such as Manual. */
  private static Json withKnownTriggers(Json config) {
    Json triggers = config.at("spec", "triggers");
    if (!(triggers.plain() instanceof List)) {
      return config;
    }
    return config.with(
        List.of("spec", "triggers"),
        triggers.list().stream()
            .filter(it -> KNOWN_TRIGGERS.contains(it.at("type").text()))
            .toList());
  }

  private void checkFeatures(boolean live) {
    if (name().isEmpty()) {
      findings.refuse("metadata.name is required");
    }
    for (Hook hook : spec.strategy().hooks()) {
      findings.refuse(
          "it has a %s hook, and a Deployment has none: move it to an init container or a Job"
              .formatted(hook.stage()));
    }
    if (spec.strategy().custom()) {
      findings.refuse(
          "it has a Custom strategy or customParams: use plain Rolling or Recreate first");
    }
    if (spec.test()) {
      findings.refuse("it has test: true, which a Deployment cannot express");
    }
    if (spec.paused() && !isPausedForMigration(config)) {
      findings.refuse("it is paused: resume it first");
    }
    if (!live && !config.at("spec", "replicas").exists()) {
      findings.warn("it sets no replicas, which means 0 for a DeploymentConfig, so 0 is written");
    }
  }

  private Json build() {
    Json written = config.at("spec");
    Json params = written.at("strategy", Strategy.paramsField(spec.strategy().rolling()));
    Map<String, String> annotations = carried("annotations");
    images.annotation().ifPresent(it -> annotations.put(Images.TRIGGERS, it));
    if (choices.keepRollback()) {
      annotations.put(ROLLBACK, "true");
    }
    Json metadata =
        Json.EMPTY
            .with("name", name())
            .with("namespace", config.at("metadata", "namespace"))
            .with("labels", unlessEmpty(carried("labels")))
            .with("annotations", unlessEmpty(annotations));
    Json podMetadata =
        written
            .at("template", "metadata")
            .with("labels", podLabels())
            .with("creationTimestamp", null);
    int minReady = spec.minReadySeconds();
    long deadline = spec.strategy().timeout().toSeconds();
    return Json.EMPTY
        .with("apiVersion", Kinds.DEPLOYMENT.type().apiVersion())
        .with("kind", Kinds.DEPLOYMENT.type().kind())
        .with("metadata", metadata)
        .with(
            "spec",
            Json.EMPTY
                .with("replicas", number(written.at("replicas"), spec.replicas()))
                .with("paused", number(written.at("paused"), null))
                .with(
                    "minReadySeconds",
                    number(written.at("minReadySeconds"), minReady == 0 ? null : minReady))
                .with(
                    "revisionHistoryLimit",
                    number(written.at("revisionHistoryLimit"), spec.historyLimit()))
                .with("progressDeadlineSeconds", number(params.at("timeoutSeconds"), deadline))
                .with("strategy", strategy(written.at("strategy", "type"), params))
                .with(List.of("selector", "matchLabels"), selector())
                .with(List.of("template", "metadata"), podMetadata)
                .with(List.of("template", "spec"), images.pod()));
  }

  private @Nullable Object number(Json written, @Nullable Number value) {
    return Parameters.occurIn(written) ? parameters.asNumber(written) : value;
  }

  private Map<String, String> selector() {
    Map<String, String> selector = config.at("spec", "selector").texts();
    if (selector.isEmpty()) {
      selector = config.at("spec", "template", "metadata", "labels").texts();
    }
    return selector.containsKey(Names.POD_CONFIG) ? labelling(selector) : selector;
  }

  private Json strategy(Json type, Json params) {
    Strategy strategy = spec.strategy();
    Json bounds =
        Json.EMPTY
            .with("maxSurge", bound(params.at("maxSurge"), strategy.maxSurge()))
            .with("maxUnavailable", bound(params.at("maxUnavailable"), strategy.maxUnavailable()));
    if (!Parameters.occurIn(type)) {
      return strategy.rolling()
          ? Json.EMPTY.with("type", "RollingUpdate").with("rollingUpdate", bounds)
          : Json.EMPTY.with("type", "Recreate");
    }
    // The server refuses bounds beside Recreate, so they are left out where that changes nothing.
    boolean needed =
        strategy.rolling()
            && !bounds.texts().values().stream().allMatch(DEFAULT_BOUND.toString()::equals);
    findings.warn(
        "%s chooses the strategy: give it RollingUpdate where it was Rolling%s"
            .formatted(type.text(), needed ? "; Recreate needs rollingUpdate to be removed" : ""));
    return Json.EMPTY.with("type", type).with("rollingUpdate", needed ? bounds : null);
  }

  private static Object bound(Json written, IntOrPercent bound) {
    if (Parameters.occurIn(written)) {
      return written;
    }
    return bound.percent() ? bound.toString() : Integer.valueOf(bound.value());
  }

  private void describeLosses() {
    if (!spec.triggers().contains(Spec.CONFIG_CHANGE)) {
      findings.warn("dropped manual-only triggering: every change to the template now rolls out");
    }
    List<String> lost = new ArrayList<>();
    if (!deployment.at("metadata", "annotations", ROLLBACK).text().equals("true")) {
      lost.add("automatic rollback (--keep-rollback keeps it)");
    }
    images.dropped().forEach(tag -> lost.add("the ImageChange trigger for " + tag));
    lost.add("the revision history");
    lost.addAll(Losses.fields(config, spec.strategy().rolling()));
    findings.lose("dropped " + String.join(", ", lost));
  }

  private Map<String, String> labelling(Map<String, String> labels) {
    Map<String, String> all = new LinkedHashMap<>(labels);
    all.put(Names.POD_CONFIG, Parameters.asText(name()));
    return all;
  }

  private Map<String, String> carried(String field) {
    Map<String, String> kept = new LinkedHashMap<>(config.at("metadata", field).texts());
    kept.entrySet().removeIf(it -> !Losses.isCarried(config, it));
    return kept;
  }

  private static @Nullable Map<String, String> unlessEmpty(Map<String, String> map) {
    return map.isEmpty() ? null : map;
  }
}
