package dev.ballast.policy.admission;

import dev.ballast.api.client.Catalog;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1Admissionregistration.Rule;
import io.kubernetes.client.proto.V1Admissionregistration.ValidatingAdmissionPolicySpec;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The kinds against which a policy is checked. */
final class PolicyKinds {
  private static final int MOST = 10;

  private PolicyKinds() {}

  /**
   * The first ten that its rules name outright. A wildcard's kinds are too many to mean anything.
   */
  static List<ResourceType> matched(ValidatingAdmissionPolicySpec policy, Catalog catalog) {
    List<Rule> rules =
        policy.getMatchConstraints().getResourceRulesList().stream()
            .map(named -> named.getRuleWithOperations().getRule())
            .toList();
    return catalog.resources().stream()
        .map(Catalog.Entry::type)
        .filter(type -> rules.stream().anyMatch(rule -> names(rule, type)))
        .sorted(
            Comparator.comparing(ResourceType::group)
                .thenComparing(ResourceType::version)
                .thenComparing(ResourceType::kind))
        .limit(MOST)
        .toList();
  }

  private static boolean names(Rule rule, ResourceType type) {
    return rule.getApiGroupsList().contains(type.group())
        && rule.getApiVersionsList().contains(type.version())
        && rule.getResourcesList().contains(type.plural());
  }

  /** The kind of its {@code params}, if it has one that is served. */
  static Optional<ResourceType> params(ValidatingAdmissionPolicySpec policy, Catalog catalog) {
    String apiVersion = policy.getParamKind().getApiVersion();
    return catalog
        .find(apiVersion, policy.getParamKind().getKind())
        .map(Catalog.Entry::type)
        .filter(type -> type.apiVersion().equals(apiVersion));
  }
}
