package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import java.util.List;

/**
 * A lifecycle hook.
 *
 * @param exec its {@code execNewPod}; absent for a {@code tagImages} hook
 * @param container the template's container that it runs as
 */
public record Hook(Stage stage, String failurePolicy, Json exec, Json container) {
  static Hook read(Stage stage, Field hook, List<Json> containers) {
    String policy = hook.at("failurePolicy").oneOf("Abort", "Retry", "Ignore");
    Field exec = hook.at("execNewPod");
    hook.require(
        exec.exists() == hook.at("tagImages").list().isEmpty(),
        "needs exactly one of execNewPod and tagImages");
    if (!exec.exists()) {
      return new Hook(stage, policy, exec.json(), Json.EMPTY);
    }
    exec.at("command").require(!exec.at("command").list().isEmpty(), "is required");
    exec.at("env").list().forEach(it -> it.require(!it.at("name").text().isEmpty(), "has no name"));
    exec.at("volumes").list().forEach(Field::text);
    String name = exec.at("containerName").text();
    List<Json> named =
        containers.stream()
            .filter(it -> name.isEmpty() || it.at("name").text().equals(name))
            .toList();
    exec.at("containerName")
        .require(named.size() == 1, "must name one of the template's containers");
    return new Hook(stage, policy, exec.json(), named.getFirst());
  }

  public boolean tagsImages() {
    return !exec.exists();
  }

  public boolean mayFail() {
    return failurePolicy.equals("Ignore");
  }

  public String podName(String revision) {
    return revision + "-hook-" + stage;
  }
}
