package dev.ballast.policy.roles;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.Meta;
import java.util.List;

/**
 * What aggregation needs of a ClusterRole.
 *
 * @param selectors those of its aggregation rule; none for a plain role
 * @param rules as JSON, so that a field that narrows a rule is never lost in a copy
 * @param applied whether aggregation owns the rules, and so can withdraw them
 */
record ClusterRole(Metadata metadata, List<Selector> selectors, List<Json> rules, boolean applied)
    implements Described {
  /** The stock manager's too: an apply withdraws only what was applied under the same name. */
  static final String FIELD_MANAGER = "clusterrole-aggregation-controller";

  static final Kind<ClusterRole> KIND =
      Kind.json(
              new ResourceType(
                  "rbac.authorization.k8s.io", "v1", "ClusterRole", "clusterroles", false))
          .projectedWith(ClusterRole::of);

  static ClusterRole of(Metadata metadata, Json role) {
    return new ClusterRole(
        metadata,
        role.at("aggregationRule", "clusterRoleSelectors").list().stream()
            .map(ClusterRole::selector)
            .toList(),
        role.at("rules").list(),
        role.at("metadata", "managedFields").list().stream()
            .anyMatch(it ->
                it.at("manager").text().equals(FIELD_MANAGER)
                    && it.at("operation").text().equals("Apply")
                    && it.at("fieldsV1", "f:rules").exists()));
  }

  private static Selector selector(Json json) {
    var selector =
        Meta.LabelSelector.newBuilder().putAllMatchLabels(json.at("matchLabels").texts());
    for (Json expression : json.at("matchExpressions").list()) {
      selector
          .addMatchExpressionsBuilder()
          .setKey(expression.at("key").text())
          .setOperator(expression.at("operator").text())
          .addAllValues(expression.at("values").list().stream().map(Json::text).toList());
    }
    return Selector.of(selector.build());
  }

  String name() {
    return metadata.name();
  }

  boolean isAggregated() {
    return !selectors.isEmpty();
  }
}
