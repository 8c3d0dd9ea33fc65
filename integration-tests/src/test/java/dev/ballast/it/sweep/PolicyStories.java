package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;

/** Tokens, roles and quota. */
final class PolicyStories {
  private static final Kind<Json> ROLES =
      Kind.json(
          new ResourceType(
              "rbac.authorization.k8s.io", "v1", "ClusterRole", "clusterroles", false));
  private static final Kind<Json> QUOTAS =
      Kind.json(new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true));

  private PolicyStories() {}

  static List<Story> all() {
    return List.of(tokens(), aggregation(), quota());
  }

  private static Story tokens() {
    List<String> secrets = List.of("one", "two");
    return Story.of("tokens", "serviceaccount-token")
        .given((run, controllers) -> {
          controllers.flag(
              "service-account-private-key-file", run.local().home().resolve("tls.key").toString());
          run.create(
              Manifest.of(Kinds.SERVICE_ACCOUNT.type(), "robot")
                  .with("secrets", secrets.stream().map(it -> Map.of("name", it)).toList()));
          secrets.forEach(name ->
              run.create(
                  Manifest.of(Kinds.SECRET.type(), name)
                      .with("type", "kubernetes.io/service-account-token")
                      .annotated("kubernetes.io/service-account.name", "robot")));
        })
        .tells(sweep ->
            sweep
                .step(run -> run.delete(Kinds.SECRET, "one"))
                .step(run -> {
                  assertThat(run.get(Kinds.SECRET, "two").getDataMap()).containsKey("token");
                  run.delete(Kinds.SERVICE_ACCOUNT, "robot");
                })
                .atTheEnd(run -> assertThat(run.list(Kinds.SECRET)).isEmpty()));
  }

  private static Story aggregation() {
    var rule =
        Map.of("apiGroups", List.of(""), "resources", List.of("pods"), "verbs", List.of("get"));
    return Story.of("aggregation", "clusterrole-aggregation")
        .given((run, _) -> {
          run.create(aggregating(run, "middle", "source"));
          run.create(aggregating(run, "top", "middle"));
        })
        .tells(sweep ->
            sweep
                .step(run -> run.create(role(run, "source").with("rules", List.of(rule))))
                .atTheEnd(run ->
                    assertThat(run.get(ROLES, run.namespace() + "-top").at("rules").list())
                        .hasSize(1)));
  }

  private static Story quota() {
    return Story.of("quota", "resourcequota")
        .given((run, _) -> run.create(Manifest.pod("web", "web")))
        .tells(sweep ->
            sweep
                .step(run ->
                    run.create(Manifest.of(QUOTAS.type(), "team").with("spec.hard.pods", "2")))
                .step(run -> run.delete(Kinds.POD, "web"))
                .atTheEnd(run ->
                    assertThat(run.get(QUOTAS, "team").at("status", "used", "pods").text())
                        .isEqualTo("0")));
  }

  private static Manifest role(TestCluster run, String name) {
    return Manifest.of(ROLES.type(), run.namespace() + "-" + name)
        .with("metadata.labels.role", run.namespace() + "-" + name);
  }

  private static Manifest aggregating(TestCluster run, String name, String source) {
    return role(run, name)
        .with(
            "aggregationRule.clusterRoleSelectors",
            List.of(Map.of("matchLabels", Map.of("role", run.namespace() + "-" + source))));
  }
}
