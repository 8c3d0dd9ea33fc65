package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.Names;
import io.kubernetes.client.proto.Meta.LabelSelector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the Services, budgets and network policies that would lose a migrated workload's pods. */
public final class PodSelectors {
  public static final List<ResourceType> TYPES =
      List.of(
          new ResourceType("", "v1", "Service", "services", true),
          Kinds.BUDGET.type(),
          new ResourceType("networking.k8s.io", "v1", "NetworkPolicy", "networkpolicies", true));

  private PodSelectors() {}

  /**
   * A refusal for each of {@code objects} that selects a revision's pods, but not their successors.
   */
  public static List<String> losing(
      String config, Map<String, String> future, Set<String> revisions, List<Json> objects) {
    return objects.stream()
        .filter(object ->
            of(object)
                .anyMatch(selector ->
                    !selector.matches(future)
                        && revisions.stream()
                            .map(it ->
                                DesiredObjects.overlay(future, Map.of(Names.POD_REVISION, it)))
                            .anyMatch(selector::matches)))
        .map(object ->
            "%s %s selects its pods by the label %s, which the Deployment's will lack: select %s=%s instead"
                .formatted(
                    object.at("kind").text(),
                    object.at("metadata", "name").text(),
                    Names.POD_REVISION,
                    Names.POD_CONFIG,
                    config))
        .toList();
  }

  /** The revisions of {@code config} that {@code objects} name, and its first. */
  static Set<String> revisionsNamed(String config, List<Json> objects) {
    Stream<String> named =
        objects.stream()
            .flatMap(PodSelectors::of)
            .flatMap(selector -> selector.requirements().stream())
            .flatMap(requirement -> requirement.values().stream())
            .filter(Pattern.compile(Pattern.quote(config) + "-\\d+").asMatchPredicate());
    return Stream.concat(named, Stream.of(config + "-1")).collect(Collectors.toSet());
  }

  /**
   * Whether {@code object} tests the label that names a revision. A malformed one selects nothing.
   */
  static boolean testsRevision(Json object) {
    try {
      return of(object)
          .flatMap(it -> it.requirements().stream())
          .anyMatch(it -> it.key().equals(Names.POD_REVISION));
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private static Stream<Selector> of(Json object) {
    Json spec = object.at("spec");
    return switch (object.at("kind").text()) {
      case "Service" -> Stream.of(Selector.of(spec.at("selector").texts()));
      case "PodDisruptionBudget" -> Stream.of(selector(spec.at("selector")));
      case "NetworkPolicy" ->
          Stream.of(
                  Stream.of(spec),
                  peers(spec.at("ingress"), "from"),
                  peers(spec.at("egress"), "to"))
              .flatMap(Function.identity())
              .map(it -> selector(it.at("podSelector")));
      default -> Stream.empty();
    };
  }

  private static Stream<Json> peers(Json rules, String direction) {
    return rules.list().stream().flatMap(rule -> rule.at(direction).list().stream());
  }

  private static Selector selector(Json json) {
    var selector = LabelSelector.newBuilder().putAllMatchLabels(json.at("matchLabels").texts());
    for (Json expression : json.at("matchExpressions").list()) {
      selector
          .addMatchExpressionsBuilder()
          .setKey(expression.at("key").text())
          .setOperator(expression.at("operator").text())
          .addAllValues(expression.at("values").list().stream().map(Json::text).toList());
    }
    return Selector.of(selector.build());
  }
}
