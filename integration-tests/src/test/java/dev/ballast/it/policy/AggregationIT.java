package dev.ballast.it.policy;

import static dev.ballast.it.policy.Fixtures.ROLES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AggregationIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Fixtures fixtures = new Fixtures(cluster);

  private void role(String name, List<String> resources, String... sources) {
    Manifest role =
        Manifest.of(ROLES.type(), fixtures.unique(name))
            .with("metadata.labels.role", fixtures.unique(name))
            .with(
                "rules",
                resources.stream()
                    .map(it ->
                        Map.of(
                            "apiGroups",
                            List.of(""),
                            "resources",
                            List.of(it),
                            "verbs",
                            List.of("get")))
                    .toList());
    var selectors =
        Stream.of(sources)
            .map(it -> Map.of("matchLabels", Map.of("role", fixtures.unique(it))))
            .toList();
    fixtures.create(
        selectors.isEmpty() ? role : role.with("aggregationRule.clusterRoleSelectors", selectors));
  }

  private void awaitRules(String name, String... resources) {
    cluster.await(
        ROLES,
        fixtures.unique(name),
        role ->
            role.at("rules").list().stream()
                .map(it -> it.at("resources").list().getFirst().text())
                .toList()
                .equals(List.of(resources)));
  }

  @Test
  void rulesSpreadAndAreWithdrawnEvenFromACycle() {
    role("source", List.of("pods"));
    role("by-hand", List.of("nodes"), "nothing");
    role("ping", List.of(), "source", "pong");
    role("pong", List.of(), "ping");
    role("top", List.of("secrets"), "pong");
    Controllers controllers = fixtures.controllers("clusterrole-aggregation").start();

    Stream.of("ping", "pong", "top").forEach(name -> awaitRules(name, "pods"));
    cluster.await(ROLES, "admin", admin -> admin.at("rules").toString().contains("pods/log"));
    assertThat(
            cluster.get(ROLES, fixtures.unique("top")).at("metadata", "managedFields").toString())
        .contains("\"clusterrole-aggregation-controller\"");
    assertThat(fixtures.explain(ROLES, Key.of(fixtures.unique("ping"))))
        .contains("those of its sources", "cycle");

    cluster.set(ROLES, fixtures.unique("top"), "rules", List.of());
    awaitRules("top", "pods");

    controllers.restart();
    cluster.delete(ROLES, fixtures.unique("source"));
    Stream.of("ping", "pong", "top").forEach(name -> awaitRules(name));
    awaitRules("by-hand", "nodes");
    assertThat(cluster.network().writes())
        .extracting(Request::name)
        .doesNotContain(fixtures.unique("by-hand"));
  }
}
