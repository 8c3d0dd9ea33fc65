package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.deploymentconfig.conversion.References;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The kinds in a cluster that scale a DeploymentConfig. */
enum Autoscalers {
  /** First, because KEDA would point the autoscaler that it owns back. */
  KEDA(
      new ResourceType("keda.sh", "v1alpha1", "ScaledObject", "scaledobjects", true),
      "scaleTargetRef"),
  HORIZONTAL(Kinds.AUTOSCALER.type(), "scaleTargetRef"),
  VERTICAL(
      new ResourceType(
          "autoscaling.k8s.io", "v1", "VerticalPodAutoscaler", "verticalpodautoscalers", true),
      "targetRef");

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final ResourceType type;

  private final String field;

  Autoscalers(ResourceType type, String field) {
    this.type = type;
    this.field = field;
  }

  /** One that targets a DeploymentConfig. */
  record Autoscaler(Autoscalers kind, Json object) {
    String name() {
      return kind.type.kind().toLowerCase(Locale.ROOT) + "/" + Metadata.of(object).name();
    }

    void repoint(Writer writer) {
      ResourceType deployment = Kinds.DEPLOYMENT.type();
      Json target =
          Json.EMPTY.with("apiVersion", deployment.apiVersion()).with("kind", deployment.kind());
      Json body = Json.EMPTY.with(List.of("spec", kind.field), target);
      var _ = writer.patch(Kind.json(kind.type), Metadata.of(object).key(), Patch.merge(body));
    }
  }

  static List<Autoscaler> of(Reader reader, Key config) {
    return Arrays.stream(values())
        .flatMap(kind ->
            kind.list(reader, config.namespace()).stream()
                .filter(it -> References.namesAConfig(it.at("spec", kind.field)))
                .filter(it -> it.at("spec", kind.field, "name").text().equals(config.name()))
                .map(it -> new Autoscaler(kind, it)))
        .toList();
  }

  private List<Json> list(Reader reader, String namespace) {
    try {
      return reader.list(Kind.json(type), namespace);
    } catch (ApiException e) {
      // To a user without the right, a kind that is not installed is forbidden, not missing.
      if (this != HORIZONTAL && (e.isNotFound() || e.code() == 403)) {
        return List.of();
      }
      throw e;
    }
  }
}
