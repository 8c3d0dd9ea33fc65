package dev.ballast.assembly.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The kinds that the stand-in serves, and one object of each common kind. */
final class Samples {
  private static final List<Kind<? extends Message>> KINDS =
      List.of(
          Kinds.WHOLE_POD,
          Kinds.CONFIG_MAP,
          Kinds.NAMESPACE,
          Kinds.REPLICATION_CONTROLLER,
          Kinds.DEPLOYMENT,
          Kinds.REPLICA_SET,
          Kinds.STATEFUL_SET,
          Kinds.BUDGET,
          Kinds.AUTOSCALER,
          Kinds.NODE,
          Kinds.SERVICE,
          Kinds.ENDPOINT_SLICE,
          Kinds.JOB);

  private Samples() {}

  /** The kind that a URL's path is about. */
  static Optional<Kind<? extends Message>> kindIn(String path) {
    return List.of(path.split("/", -1)).reversed().stream()
        .flatMap(segment -> KINDS.stream().filter(kind -> kind.type().plural().equals(segment)))
        .findFirst();
  }

  static Message.Builder builder(Kind<? extends Message> kind) {
    return ((Form.Model<?>) kind.form()).prototype().newBuilderForType();
  }

  static Optional<Message> object(Kind<? extends Message> kind) throws IOException {
    try (InputStream in = Samples.class.getResourceAsStream(kind.type().plural() + ".txtpb")) {
      if (in == null) {
        return Optional.empty();
      }
      Message.Builder object = builder(kind);
      TextFormat.merge(new String(in.readAllBytes(), UTF_8), object);
      return Optional.of(object.build());
    }
  }

  /** The aggregated discovery document of {@code /api}, or of {@code /apis}. */
  static Map<String, Object> discovery(boolean core) {
    List<?> groups =
        KINDS.stream()
            .map(kind -> kind.type())
            .filter(type -> type.group().isEmpty() == core)
            .map(Samples::group)
            .toList();
    return Map.of("kind", "APIGroupDiscoveryList", "items", groups);
  }

  private static Map<String, Object> group(ResourceType type) {
    var resource =
        Map.of(
            "resource", type.plural(),
            "responseKind", Map.of("kind", type.kind()),
            "scope", type.namespaced() ? "Namespaced" : "Cluster",
            "verbs", List.of("get", "list", "watch", "delete"),
            "subresources", List.of(Map.of("subresource", "scale")));
    return Map.of(
        "metadata", Map.of("name", type.group()),
        "versions", List.of(Map.of("version", type.version(), "resources", List.of(resource))));
  }
}
