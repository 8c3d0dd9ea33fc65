package dev.ballast.testkit;

import dev.ballast.api.Controller;
import dev.ballast.api.Permission;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.JsonApi;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives a controller's service account what it declares and no more, so that a gap shows. */
record Roles(JsonApi api) {
  static final String ACCOUNTS = "kube-system";
  private static final String VERSION = "rbac.authorization.k8s.io/v1";
  private static final String RBAC = "/apis/" + VERSION;
  private static final Permission EVENTS =
      new Permission("", "events", List.of("create", "patch", "update"));

  /** The manager, and an account that Kubernetes knows, must make do with their built-in roles. */
  void grant(Controller<?> controller) {
    if (controller.worksAsManager() || isBuiltIn(controller.account())) {
      return;
    }
    String name = "ballast-test:" + controller.name();
    var rules =
        Stream.concat(controller.permissions().stream(), Stream.of(EVENTS))
            .map(permission ->
                Map.of(
                    "apiGroups", List.of(permission.group()),
                    "resources", List.of(permission.resource()),
                    "verbs", permission.verbs()))
            .toList();
    api.apply(
        RBAC + "/clusterroles/" + name,
        Map.of("apiVersion", VERSION, "kind", "ClusterRole", "rules", rules));
    var account =
        Map.of("kind", "ServiceAccount", "namespace", ACCOUNTS, "name", controller.account());
    api.apply(
        RBAC + "/clusterrolebindings/" + name,
        Map.of(
            "apiVersion",
            VERSION,
            "kind",
            "ClusterRoleBinding",
            "roleRef",
            Map.of("kind", "ClusterRole", "name", name),
            "subjects",
            List.of(account)));
  }

  private boolean isBuiltIn(String account) {
    try {
      return api.get(RBAC + "/clusterrolebindings/system:controller:" + account).has("roleRef");
    } catch (ClusterException e) {
      if (e.code() != 404) {
        throw e;
      }
      return false;
    }
  }
}
