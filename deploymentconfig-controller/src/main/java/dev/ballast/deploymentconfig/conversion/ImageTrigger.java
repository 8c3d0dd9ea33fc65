package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Spec;
import java.util.List;

/**
 * An {@code ImageChange} trigger, as it is written.
 *
 * @param tag {@code STREAM:TAG}
 * @param namespace the stream's; empty for the DeploymentConfig's own
 * @param resolved the image that OpenShift last found under the tag; blank if none
 */
record ImageTrigger(
    String tag, String namespace, List<String> containers, Json automatic, String resolved) {
  static List<ImageTrigger> of(Json config) {
    return config.at("spec", "triggers").list().stream()
        .filter(it -> it.at("type").text().equals(Spec.IMAGE_CHANGE))
        .map(it -> it.at("imageChangeParams"))
        .map(it ->
            new ImageTrigger(
                withTag(Parameters.asText(it.at("from", "name").text())),
                Parameters.asText(it.at("from", "namespace").text()),
                it.at("containerNames").list().stream().map(Json::text).toList(),
                it.at("automatic"),
                it.at("lastTriggeredImage").text()))
        .toList();
  }

  /** A stream alone means its tag "latest". A parameter may hold both. */
  static String withTag(String name) {
    return name.isEmpty() || name.contains(":") || Parameters.occurIn(name)
        ? name
        : name + ":latest";
  }

  String qualifiedTag() {
    return namespace.isEmpty() ? tag : namespace + "/" + tag;
  }

  /** Its entry in OpenShift's annotation, for the container in {@code list} called {@code name}. */
  Json entry(String list, String name, boolean paused) {
    return Json.EMPTY
        .with(List.of("from", "kind"), "ImageStreamTag")
        .with(List.of("from", "name"), tag)
        .with(List.of("from", "namespace"), namespace.isEmpty() ? null : namespace)
        .with(
            "fieldPath",
            "spec.template.spec.%s[?(@.name==%s)].image"
                .formatted(list, Json.of(Parameters.asText(name))))
        .with("paused", paused ? true : null);
  }
}
