package dev.ballast.policy.admission;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fetches the schemas for one check, and each group's document only once. */
final class OpenApiSchemas {
  private static final Duration DEADLINE = Duration.ofSeconds(30);

  private final Reader reader;
  private final Map<String, Json> documents = new HashMap<>();
  private final List<String> failures = new ArrayList<>();

  OpenApiSchemas(Reader reader) {
    this.reader = reader;
  }

  Optional<KindSchema> of(ResourceType type) {
    return KindSchema.in(documents.computeIfAbsent(type.apiVersion(), _ -> fetch(type)), type);
  }

  /** Why some documents could not be read. */
  List<String> failures() {
    return failures;
  }

  private Json fetch(ResourceType type) {
    List<String> path =
        type.group().isEmpty()
            ? List.of("openapi", "v3", "api", type.version())
            : List.of("openapi", "v3", "apis", type.group(), type.version());
    try {
      return reader.document(path, Map.of(), DEADLINE);
    } catch (ApiException e) {
      failures.add(type.apiVersion() + ": " + e.getMessage());
      return Json.EMPTY;
    }
  }
}
