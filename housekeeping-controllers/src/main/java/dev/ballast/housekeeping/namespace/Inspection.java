package dev.ballast.housekeeping.namespace;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what a namespace holds, with nothing but a {@link Reader}, and deletes nothing. */
final class Inspection {
  private static final Duration DEADLINE = Duration.ofSeconds(10);

  private final Reader reader;

  Inspection(Reader reader) {
    this.reader = reader;
  }

  Remains of(String namespace) {
    Stream<String> groups =
        reader.document(List.of("apis"), Map.of(), DEADLINE).at("groups").list().stream()
            .map(group -> group.at("preferredVersion", "groupVersion").text());
    return Stream.concat(Stream.of("v1"), groups)
        .map(apiVersion -> inApi(apiVersion, namespace))
        .reduce(Remains.NOTHING, Remains::and);
  }

  private Remains inApi(String apiVersion, String namespace) {
    int slash = apiVersion.indexOf('/');
    String group = apiVersion.substring(0, Math.max(0, slash));
    String version = apiVersion.substring(slash + 1);
    List<String> path = group.isEmpty() ? List.of("api", version) : List.of("apis", group, version);
    try {
      List<Catalog.Entry> resources =
          reader.document(path, Map.of(), DEADLINE).at("resources").list().stream()
              .map(resource -> entry(group, version, resource))
              .toList();
      return Contents.deletable(resources).stream()
          .filter(entry -> entry.verbs().contains("list"))
          .map(entry -> inResource(entry.type(), namespace))
          .reduce(Remains.NOTHING, Remains::and);
    } catch (ApiException _) {
      return Remains.undiscovered(List.of(apiVersion));
    }
  }

  private static Catalog.Entry entry(String group, String version, Json resource) {
    return new Catalog.Entry(
        new ResourceType(
            group,
            version,
            resource.at("kind").text(),
            resource.at("name").text(),
            resource.at("namespaced").isTrue()),
        resource.at("verbs").list().stream().map(Json::text).collect(Collectors.toSet()),
        Set.of());
  }

  private Remains inResource(ResourceType type, String namespace) {
    try {
      return Remains.of(type, reader.list(Kind.metadataOnly(type), namespace));
    } catch (ApiException e) {
      return Contents.isUnsupported(e) ? Remains.NOTHING : Remains.failure(type, e);
    }
  }
}
