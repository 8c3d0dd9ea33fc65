package dev.ballast.deploymentconfig.files;

import dev.ballast.api.object.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Recognises a file that a template engine has yet to turn into a manifest. */
final class Unrendered {
  static final String HELM =
      "it is a Helm chart's template, which is no manifest until it is rendered: run 'helm template"
          + " CHART | ballast dc convert -f -', and make the same changes in the chart";

  /** An OpenShift Template's {@code ${{NAME}}} is none. */
  private static final Pattern ACTION = Pattern.compile("(?<!\\$)\\{[{%]");

  private static final Pattern HELM_ACTION =
      Pattern.compile("\\{\\{[^{}]{0,200}(\\.(Values|Release|Chart)\\b|include \\\\?\")");

  private Unrendered() {}

  static boolean hasActions(String text) {
    return ACTION.matcher(text).find();
  }

  static boolean isInChart(Path file, String text) {
    for (Path up = file.toAbsolutePath().normalize(); up != null; up = up.getParent()) {
      if (up.endsWith("templates") && Files.exists(up.resolveSibling("Chart.yaml"))) {
        return hasActions(text);
      }
    }
    return false;
  }

  /** A template whose actions are all in quotes is valid YAML. */
  static boolean readsHelmValues(List<Json> documents) {
    return documents.stream()
        .filter(it -> "DeploymentConfig".equals(it.at("kind").plain()))
        .anyMatch(it -> HELM_ACTION.matcher(it.toString()).find());
  }

  /** What to say of a text that the parser has refused with {@code error}. */
  static String explain(Path file, String text, String error) {
    if (isInChart(file, text) || HELM_ACTION.matcher(text).find()) {
      return HELM;
    }
    return hasActions(text)
        ? error + " (if it is a template of Helm, Jinja or the like, render it first)"
        : error;
  }
}
