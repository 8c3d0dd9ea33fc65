package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fields of a DeploymentConfig that its Deployment does not carry over. */
final class Losses {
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

  private Losses() {}

  /** Their paths, with those of the spec first. */
  static List<String> fields(Json config, boolean rolling) {
    List<String> lost = new ArrayList<>();
    String params = Strategy.paramsField(rolling);
    others(config, "spec", CARRIED_SPEC, lost);
    others(config, "spec.template", Set.of("metadata", "spec"), lost);
    others(config, "spec.strategy", Set.of("type", params), lost);
    others(
        config,
        "spec.strategy." + params,
        rolling ? Set.of("timeoutSeconds", "maxSurge", "maxUnavailable") : Set.of("timeoutSeconds"),
        lost);
    for (String field : List.of("labels", "annotations")) {
      config.at("metadata", field).texts().entrySet().stream()
          .filter(it -> !isCarried(config, it) && !it.getKey().equals(Names.MIGRATING))
          .forEach(it -> lost.add("metadata." + field + "[" + it.getKey() + "]"));
    }
    others(config, "metadata", CARRIED_METADATA, lost);
    others(config, "", Set.of("apiVersion", "kind", "metadata", "spec"), lost);
    return lost;
  }

  /** Whether one of {@code config}'s labels or annotations goes to the Deployment. */
  static boolean isCarried(Json config, Map.Entry<String, String> entry) {
    return !entry.getKey().equals(LAST_APPLIED)
        && !entry.getKey().equals(Names.MIGRATING)
        && !Tracking.isMark(config, entry);
  }

  private static void others(Json config, String path, Set<String> carried, List<String> lost) {
    (path.isEmpty() ? config : config.at(path.split("\\.")))
        .fields()
        .forEach((name, value) -> {
          if (!carried.contains(name) && value.exists() && !value.equals(Json.EMPTY)) {
            lost.add(path.isEmpty() ? name : path + "." + name);
          }
        });
  }
}
