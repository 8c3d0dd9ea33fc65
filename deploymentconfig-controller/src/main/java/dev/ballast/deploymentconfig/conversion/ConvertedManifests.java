package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.command.CommandException;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.deploymentconfig.model.Config;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Manifests with Deployments in place of their DeploymentConfigs, and the rest as it was. */
public final class ConvertedManifests {
  private final Consent consent;
  private final Map<String, List<Json>> byKind;
  private final List<String> notes = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();
  private final List<Json> documents = new ArrayList<>();

  /** Converts all of them, or throws a {@link CommandException} with every refusal. */
  public ConvertedManifests(List<Json> input, Consent consent) {
    this.consent = consent;
    this.byKind =
        input.stream()
            .flatMap(ConvertedManifests::objects)
            .collect(Collectors.groupingBy(ConvertedManifests::kind));
    for (int i = 0; i < input.size(); i++) {
      try {
        documents.add(convert(input.get(i)));
      } catch (IllegalArgumentException e) {
        refusals.add("document " + (i + 1) + ": " + e.getMessage());
      }
    }
    if (!refusals.isEmpty()) {
      throw new CommandException("nothing was converted:\n  " + String.join("\n  ", refusals));
    }
    if (!byKind.containsKey(Config.TYPE.kind())) {
      notes.add("warning: the input holds no DeploymentConfig");
    }
  }

  public List<Json> documents() {
    return documents;
  }

  /** What was dropped or changed. */
  public List<String> notes() {
    return notes;
  }

  private Json convert(Json object) {
    if (!(object.plain() instanceof Map)) {
      throw new IllegalArgumentException("%.80s is not a Kubernetes object".formatted(object));
    }
    if (isList(object)) {
      Json list = object.with("items", items(object).map(this::convert).toList());
      return kind(object).equals("DeploymentConfigList")
          ? list.with("apiVersion", "v1").with("kind", "List")
          : list;
    }
    if (kind(object).equals("Template")
        && object.at("objects").list().stream().anyMatch(ConvertedManifests::isConfig)) {
      refusals.add(
          "template/"
              + name(object)
              + ": it holds a DeploymentConfig; render it first, with oc process --local");
    }
    if (!isConfig(object) && object.at("apiVersion").text().startsWith(Config.TYPE.group() + "/")) {
      throw new IllegalArgumentException(
          "the kind '%.80s' is not DeploymentConfig".formatted(kind(object)));
    }
    if (kind(object).equals(Kinds.AUTOSCALER.type().kind())) {
      return autoscaler(object);
    }
    return isConfig(object) ? deployment(Config.of(object)) : object;
  }

  private Json deployment(Config config) {
    String subject = "deploymentconfig/" + config.name() + ": ";
    List<String> reasons = new ArrayList<>(Conversion.refusals(config, consent));
    if (config.name().isEmpty()) {
      reasons.add("metadata.name is required");
    }
    if (beside(config.json(), Kinds.DEPLOYMENT.type())
        .anyMatch(it -> name(it).equals(config.name()))) {
      reasons.add("the input already holds a Deployment of that name");
    }
    Optional<Conversion> conversion = config.spec().map(spec -> new Conversion(config, spec));
    if (conversion.isPresent()) {
      List<Json> selectors =
          PodSelectors.TYPES.stream().flatMap(type -> beside(config.json(), type)).toList();
      reasons.addAll(
          PodSelectors.losing(
              conversion.get(), PodSelectors.revisionsNamed(config, selectors), selectors));
      notes.add(subject + "dropped " + String.join(", ", conversion.get().dropped()));
    }
    reasons.forEach(reason -> refusals.add(subject + reason));
    return conversion.map(Conversion::deployment).orElse(config.json());
  }

  private Json autoscaler(Json autoscaler) {
    Optional<String> target = Conversion.scaledName(autoscaler);
    if (target.isEmpty()) {
      return autoscaler;
    }
    String subject = "horizontalpodautoscaler/" + name(autoscaler) + ": ";
    if (beside(autoscaler, Config.TYPE).anyMatch(it -> name(it).equals(target.get()))) {
      notes.add(subject + "now scales deployment/" + target.get());
      return Conversion.repointed(autoscaler);
    }
    notes.add(
        subject + "still scales deploymentconfig/" + target.get() + ", which is not in the input");
    return autoscaler;
  }

  /** The objects of a type that may end up in {@code object}'s namespace. */
  private Stream<Json> beside(Json object, ResourceType type) {
    Json namespace = object.at("metadata", "namespace");
    return byKind.getOrDefault(type.kind(), List.of()).stream()
        .filter(it -> {
          Json other = it.at("metadata", "namespace");
          return !namespace.exists() || !other.exists() || namespace.equals(other);
        });
  }

  private static Stream<Json> objects(Json document) {
    return isList(document)
        ? items(document).flatMap(ConvertedManifests::objects)
        : Stream.of(document);
  }

  /** The items of a typed list, as the server returns it, do not repeat their kind. */
  private static Stream<Json> items(Json list) {
    boolean typed = kind(list).equals("DeploymentConfigList");
    return list.at("items").list().stream()
        .map(item ->
            typed && item.at("spec").exists()
                ? item.with("apiVersion", Config.TYPE.apiVersion()).with("kind", Config.TYPE.kind())
                : item);
  }

  private static boolean isList(Json object) {
    return kind(object).endsWith("List") && object.at("items").plain() instanceof List;
  }

  /** OpenShift 3 served the kind in the core group too. */
  private static boolean isConfig(Json object) {
    String apiVersion = object.at("apiVersion").text();
    return kind(object).equals(Config.TYPE.kind())
        && (!apiVersion.contains("/") || Config.TYPE.is(apiVersion, kind(object)));
  }

  private static String kind(Json object) {
    return object.at("kind").plain() instanceof String kind ? kind : "";
  }

  private static String name(Json object) {
    return object.at("metadata", "name").text();
  }
}
