package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The documents of one input.
 *
 * @param name what the report calls it
 * @param named whether the user named it, and not just its folder
 */
public record Source(String name, Path path, boolean named, List<Json> documents) {
  private static final Pattern KUSTOMIZATION = Pattern.compile("(?i)kustomization(\\.ya?ml)?");

  public static boolean isObject(Json document) {
    return document.at("kind").plain() instanceof String;
  }

  boolean isKustomization() {
    return KUSTOMIZATION.matcher(String.valueOf(path.getFileName())).matches();
  }

  Path location() {
    return path.toAbsolutePath().normalize();
  }

  boolean isBeside(Source other) {
    return location().resolveSibling("").equals(other.location().resolveSibling(""));
  }

  /** The files that it applies as patches, if it is a kustomization. */
  Stream<Path> patches() {
    return documents.stream()
        .filter(_ -> isKustomization())
        .flatMap(it -> Stream.of(it.at("patches"), it.at("patchesStrategicMerge")))
        .filter(it -> it.plain() instanceof List)
        .flatMap(it -> it.list().stream())
        .map(it -> Fields.text(it.at("path").exists() ? it.at("path") : it))
        .filter(it -> !it.isEmpty() && it.chars().noneMatch(Character::isISOControl))
        .map(it -> location().resolveSibling(it).normalize());
  }
}
