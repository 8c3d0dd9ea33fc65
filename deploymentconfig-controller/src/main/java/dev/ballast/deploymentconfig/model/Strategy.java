package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import dev.ballast.api.workload.Bounds;
import dev.ballast.api.workload.IntOrPercent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A DeploymentConfig's strategy, with OpenShift's defaults.
 *
 * @param custom whether it replaces the deployer's program
 * @param timeout how long one wait may last
 * @param deadline how long the whole rollout may last
 * @param labels for hook pods
 * @param annotations for hook pods
 */
public record Strategy(
    boolean rolling,
    boolean custom,
    IntOrPercent maxSurge,
    IntOrPercent maxUnavailable,
    Duration updatePeriod,
    Duration timeout,
    Duration deadline,
    List<Hook> hooks,
    Map<String, String> labels,
    Map<String, String> annotations) {
  private static final IntOrPercent NONE = new IntOrPercent(0, false);
  private static final IntOrPercent QUARTER = new IntOrPercent(25, true);

  static Strategy read(Field strategy, List<Json> containers) {
    Field typeField = strategy.at("type");
    String type =
        typeField.text().isEmpty() ? "Rolling" : typeField.oneOf("Rolling", "Recreate", "Custom");
    boolean rolling = type.equals("Rolling");
    Field params = strategy.at(paramsField(rolling));
    Optional<IntOrPercent> surge = bound(params.at("maxSurge"));
    Optional<IntOrPercent> unavailable = bound(params.at("maxUnavailable"));
    var _ = params.at("intervalSeconds").atLeast(1, 1);
    var read =
        new Strategy(
            rolling,
            type.equals("Custom") || strategy.at("customParams").exists(),
            surge.orElse(beside(unavailable)),
            unavailable.orElse(beside(surge)),
            seconds(params.at("updatePeriodSeconds"), 1),
            seconds(params.at("timeoutSeconds"), 600),
            seconds(strategy.at("activeDeadlineSeconds"), 21_600),
            hooks(params, rolling, containers),
            strategy.at("labels").texts(),
            strategy.at("annotations").texts());
    params.require(
        read.maxSurge.value() > 0 || read.maxUnavailable.value() > 0,
        "cannot have both maxSurge and maxUnavailable at 0");
    params
        .at("maxUnavailable")
        .require(
            !read.maxUnavailable.percent() || read.maxUnavailable.value() <= 100,
            "must be at most 100%");
    strategy
        .at("activeDeadlineSeconds")
        .require(
            type.equals("Custom") || read.deadline.compareTo(read.timeout) > 0,
            "must exceed timeoutSeconds (" + read.timeout.toSeconds() + ")");
    return read;
  }

  public static String paramsField(boolean rolling) {
    return rolling ? "rollingParams" : "recreateParams";
  }

  public Bounds bounds(int replicas) {
    return rolling ? Bounds.of(maxSurge, maxUnavailable, replicas) : Bounds.NONE;
  }

  public Optional<Hook> hook(Stage stage) {
    return hooks.stream().filter(hook -> hook.stage() == stage).findFirst();
  }

  private static List<Hook> hooks(Field params, boolean rolling, List<Json> containers) {
    params.at("mid").require(!rolling || !params.at("mid").exists(), "is for Recreate only");
    return Stream.of(Stage.PRE, Stage.MID, Stage.POST)
        .filter(stage -> params.at(stage.toString()).exists())
        .map(stage -> Hook.read(stage, params.at(stage.toString()), containers))
        .toList();
  }

  private static Optional<IntOrPercent> bound(Field field) {
    if (!field.exists()) {
      return Optional.empty();
    }
    IntOrPercent bound = field.read(IntOrPercent::of);
    field.require(bound.value() >= 0, "must be at least 0");
    return Optional.of(bound);
  }

  /** The default of one bound, which depends on the other. */
  private static IntOrPercent beside(Optional<IntOrPercent> other) {
    return other.filter(it -> it.value() > 0).isPresent() ? NONE : QUARTER;
  }

  private static Duration seconds(Field field, int fallback) {
    return Duration.ofSeconds(field.atLeast(1, fallback));
  }
}
