package dev.ballast.policy.admission;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.ResourceType;
import java.util.Map;
import java.util.Optional;

/**
 * A kind's OpenAPI schema.
 *
 * @param name its own among {@code schemas}
 * @param schemas all that it can refer to, by name
 */
record KindSchema(ResourceType type, String name, Json schemas) {
  /** Finds it in the document of its group and version. */
  static Optional<KindSchema> in(Json document, ResourceType type) {
    Json schemas = document.at("components", "schemas");
    Json wanted =
        Json.of(Map.of("group", type.group(), "version", type.version(), "kind", type.kind()));
    return schemas.fields().entrySet().stream()
        .filter(it -> it.getValue().at("x-kubernetes-group-version-kind").list().contains(wanted))
        .findFirst()
        .map(it -> new KindSchema(type, it.getKey(), schemas));
  }

  /** As a warning names it: {@code apps/v1, Kind=Deployment}. */
  @Override
  public String toString() {
    return "%s/%s, Kind=%s".formatted(type.group(), type.version(), type.kind());
  }
}
