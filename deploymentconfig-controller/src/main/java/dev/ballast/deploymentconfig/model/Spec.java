package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A valid DeploymentConfig spec, with OpenShift's defaults.
 *
 * @param triggers the triggers' types
 */
public record Spec(
    int replicas,
    Map<String, String> selector,
    Json template,
    Strategy strategy,
    Set<String> triggers,
    int minReadySeconds,
    int historyLimit,
    boolean paused,
    boolean test) {
  public static final String CONFIG_CHANGE = "ConfigChange";
  public static final String IMAGE_CHANGE = "ImageChange";

  /** Reads a whole DeploymentConfig. The {@link IllegalArgumentException} names the bad field. */
  public static Spec of(Json config) {
    var spec = new Field("spec", config.at("spec"));
    Field template = spec.at("template");
    template.require(template.exists(), "is required");
    Field pod = template.at("spec");
    List<Field> containers = pod.at("containers").list();
    pod.at("containers").require(!containers.isEmpty(), "is required");
    Stream.concat(containers.stream(), pod.at("initContainers").list().stream())
        .forEach(Spec::checkContainer);
    checkNamed(pod.at("volumes"));
    var _ = template.at("metadata").at("annotations").texts();

    Strategy strategy =
        Strategy.read(spec.at("strategy"), containers.stream().map(Field::json).toList());
    int minReadySeconds = spec.at("minReadySeconds").atLeast(0, 0);
    spec.at("minReadySeconds")
        .require(
            strategy.custom() || minReadySeconds < strategy.timeout().toSeconds(),
            "must be less than timeoutSeconds (" + strategy.timeout().toSeconds() + ")");
    return new Spec(
        spec.at("replicas").atLeast(0, 0),
        selector(spec.at("selector"), template.at("metadata").at("labels").texts()),
        template.json(),
        strategy,
        triggers(spec.at("triggers")),
        minReadySeconds,
        spec.at("revisionHistoryLimit").atLeast(0, 10),
        spec.at("paused").flag(),
        spec.at("test").flag());
  }

  /** The images, by container. */
  Map<String, String> images() {
    Map<String, String> images = new TreeMap<>();
    Stream.of("initContainers", "containers")
        .flatMap(field -> template.at("spec", field).list().stream())
        .forEach(it -> images.put(it.at("name").text(), it.at("image").text()));
    return images;
  }

  /** A container that leaves its image to a trigger. */
  public Optional<String> containerWithoutImage() {
    return images().entrySet().stream()
        .filter(it -> it.getValue().isBlank())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static void checkContainer(Field container) {
    container.require(!container.at("name").text().isEmpty(), "has no name");
    var _ = container.at("image").text();
    checkNamed(container.at("env"));
    checkNamed(container.at("volumeMounts"));
  }

  private static void checkNamed(Field list) {
    list.list().forEach(it -> it.require(!it.at("name").text().isEmpty(), "has no name"));
  }

  private static Map<String, String> selector(Field field, Map<String, String> podLabels) {
    Map<String, String> selector = field.texts().isEmpty() ? podLabels : field.texts();
    field.require(!selector.isEmpty(), "is empty, and the template has no labels");
    field.require(
        field.read(_ -> Selector.of(selector)).matches(podLabels),
        "does not match the template's labels");
    return selector;
  }

  private static Set<String> triggers(Field field) {
    return field.exists()
        ? field.list().stream()
            .map(trigger -> trigger.at("type").oneOf(CONFIG_CHANGE, IMAGE_CHANGE))
            .collect(Collectors.toUnmodifiableSet())
        : Set.of(CONFIG_CHANGE);
  }
}
