package dev.ballast.example.reloader;

import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.V1Apps.Deployment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Compares a Deployment's ConfigMaps with the digests noted on it. The note is in the cluster, so a
 * change made while the module was away still counts. A ConfigMap seen for the first time rolls
 * nothing.
 *
 * @param digests the note as it should be
 * @param changed the ConfigMaps that call for a rollout
 */
record Reload(String digests, List<String> changed) {
  static final String RELOAD_ON = "ballast.dev/reload-on";
  static final String DIGESTS = "ballast.dev/reload-digests";

  /** The names in the annotation, which are separated by commas. */
  static List<String> names(Deployment deployment) {
    return words(deployment, RELOAD_ON);
  }

  /** What to write, or nothing if the note is right. A missing ConfigMap keeps its last digest. */
  static Optional<Reload> of(Deployment deployment, Function<String, Optional<String>> digestOf) {
    Map<String, String> noted = new TreeMap<>();
    words(deployment, DIGESTS).stream()
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> noted.put(pair[0], pair[1]));
    Map<String, String> now = new TreeMap<>();
    for (String name : names(deployment)) {
      digestOf
          .apply(name)
          .or(() -> Optional.ofNullable(noted.get(name)))
          .ifPresent(digest -> now.put(name, digest));
    }
    var changed =
        now.keySet().stream()
            .filter(name -> noted.containsKey(name) && !noted.get(name).equals(now.get(name)))
            .toList();
    String digests = now.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    return now.equals(noted) ? Optional.empty() : Optional.of(new Reload(digests, changed));
  }

  /** Notes the digests and, by touching the pod template, starts the rollout. */
  Patch patch(Deployment deployment) {
    String version = deployment.getMetadata().getResourceVersion();
    return Patch.merge(
        Json.EMPTY
            .with(List.of("metadata", "resourceVersion"), version)
            .with(List.of("metadata", "annotations", DIGESTS), digests)
            .with(
                List.of("spec", "template", "metadata", "annotations", DIGESTS),
                changed.isEmpty() ? null : digests));
  }

  private static List<String> words(Deployment deployment, String annotation) {
    return Arrays.stream(
            deployment.getMetadata().getAnnotationsOrDefault(annotation, "").split(","))
        .map(String::strip)
        .filter(word -> !word.isEmpty())
        .toList();
  }
}
