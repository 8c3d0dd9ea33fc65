package dev.ballast.it.policy;

import static dev.ballast.it.policy.Fixtures.POLICIES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PolicyStatusIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Fixtures fixtures = new Fixtures(cluster);

  private static List<Map<String, String>> validations(String... expressions) {
    return Stream.of(expressions).map(it -> Map.of("expression", it)).toList();
  }

  private void policy(String name, ResourceType type, String... expressions) {
    var rule =
        Map.of(
            "apiGroups",
            List.of(type.group()),
            "apiVersions",
            List.of("v1"),
            "operations",
            List.of("CREATE"),
            "resources",
            List.of(type.plural()));
    fixtures.create(
        Manifest.of(POLICIES.type(), fixtures.unique(name))
            .with("spec.matchConstraints.resourceRules", List.of(rule))
            .with("spec.validations", validations(expressions)));
  }

  private Map<String, String> awaitWarnings(String name) {
    return cluster
        .await(
            POLICIES,
            fixtures.unique(name),
            it ->
                it.at("status", "observedGeneration").equals(it.at("metadata", "generation"))
                    && it.at("status", "typeChecking").exists())
        .at("status", "typeChecking", "expressionWarnings")
        .list()
        .stream()
        .collect(Collectors.toMap(it -> it.at("fieldRef").text(), it -> it.at("warning").text()));
  }

  @Test
  void onlyExpressionsThatDoNotFitTheirSchemaDrawAWarning() {
    ResourceType widgets =
        fixtures.defineWidgets(
            """
            {"size": {"type": "integer"}, "loose": {"type": "object", "additionalProperties": true},
             "items": {"type": "array", "items": {"x-kubernetes-preserve-unknown-fields": true}}}
            """);
    policy(
        "apps",
        Kinds.DEPLOYMENT.type(),
        "object.spec.nope <= 5",
        "object.spec.template.spec.containers.all(c,"
            + " quantity(c.resources.limits.cpu).isLessThan(quantity('2')))",
        "object.spec.strategy.rollingUpdate.maxSurge == 1 && object.metadata.creationTimestamp <"
            + " timestamp('2030-01-01T00:00:00Z')");
    policy(
        "custom",
        widgets,
        "object.spec.size > '1'",
        "object.spec.loose.a == object.spec.items[0].b && object.metadata.name != ''");
    policy(
        "unknown",
        new ResourceType("absent.example.com", "v1", "Thing", "things", true),
        "object.nope == 1");
    policy("unreadable", Kinds.JOB.type(), "object.nope == 1");
    cluster.network().refuse(404, it -> it.uri().getPath().equals("/openapi/v3/apis/batch/v1"));
    await()
        .until(() ->
            cluster.local().api().get("/openapi/v3").has("paths", "apis/" + widgets.apiVersion()));
    fixtures.controllers("validatingadmissionpolicy-status-controller").start();

    String first = "spec.validations[0].expression";
    assertThat(awaitWarnings("apps"))
        .containsOnlyKeys(first)
        .extractingByKey(first)
        .asString()
        .startsWith("apps/v1, Kind=Deployment: ERROR: <input>:1:12: undefined field 'nope'");
    assertThat(awaitWarnings("custom"))
        .containsOnlyKeys(first)
        .extractingByKey(first)
        .asString()
        .contains("found no matching overload for '_>_' applied to '(int, string)'");
    assertThat(awaitWarnings("unknown")).isEmpty();
    assertThat(fixtures.explain(POLICIES, Key.of(fixtures.unique("apps"))))
        .contains("undefined field", "no effect");

    cluster.set(
        POLICIES,
        fixtures.unique("custom"),
        "spec.validations",
        validations("object.spec.size > 1"));
    assertThat(awaitWarnings("custom")).isEmpty();
    assertThat(awaitWarnings("unreadable")).isEmpty();
  }
}
