package dev.ballast.assembly.preflight;

import dev.ballast.api.Controller;
import dev.ballast.api.Permission;
import dev.ballast.api.object.Json;
import dev.ballast.assembly.manifests.Grant;
import dev.ballast.assembly.manifests.Needs;
import dev.ballast.runtime.connection.JsonApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Asks the server whether each identity may do all that {@code ballast manifests} would grant. */
record PermissionCheck(JsonApi api, Plan plan, String home) {
  private static final String CHECK = "permissions";
  private static final String STOCK_USER = "system:kube-controller-manager";
  private static final int AT_ONCE = 16;

  /** An empty {@code user} is whoever runs the command. */
  private record Access(
      String user, String verb, String group, String resource, String namespace, String name) {
    @Override
    public String toString() {
      return verb
          + " "
          + (group.isEmpty() ? resource : resource + "." + group)
          + (name.isEmpty() ? "" : " " + name)
          + (namespace.isEmpty() ? "" : " in " + namespace);
    }
  }

  List<Finding> findings(List<Controller<?>> controllers) {
    List<Access> needed =
        Needs.of(plan.flags(), home, controllers).stream()
            // Every controller may record events, but those whose built-in role forbids it do not.
            .filter(grant -> !grant.permission().resource().equals("events"))
            .flatMap(this::accesses)
            .distinct()
            .toList();
    Map<String, List<String>> denied = new TreeMap<>();
    try {
      needed.stream()
          .gather(
              Gatherers.mapConcurrent(
                  AT_ONCE, access -> Optional.of(access).filter(it -> !isAllowed(it))))
          .flatMap(Optional::stream)
          .forEach(access ->
              denied.computeIfAbsent(access.user, _ -> new ArrayList<>()).add(access.toString()));
    } catch (UncheckedIOException e) {
      return List.of(
          Finding.blocker(CHECK, "The permissions cannot be reviewed: " + e.getMessage()));
    }
    List<Finding> findings = new ArrayList<>();
    denied.forEach((user, accesses) ->
        findings.add(
            Finding.blocker(
                CHECK,
                "%s may not: %s. 'ballast manifests --rbac-only' prints the roles"
                    .formatted(describe(user), some(accesses)))));
    return Finding.orOk(
        findings,
        CHECK,
        "%s and the controllers have all %d permissions that they need"
            .formatted(describe(manager()), needed.size()));
  }

  private String manager() {
    return plan.takesStockPod() ? STOCK_USER : "";
  }

  private static String describe(String user) {
    return user.isEmpty() ? "The kubeconfig's user" : user;
  }

  private static String some(List<String> accesses) {
    int shown = Math.min(accesses.size(), 10);
    return String.join(", ", accesses.subList(0, shown))
        + (shown < accesses.size() ? " and " + (accesses.size() - shown) + " more" : "");
  }

  private Stream<Access> accesses(Grant grant) {
    String user =
        grant.account().isEmpty()
            ? manager()
            : "system:serviceaccount:" + home + ":" + grant.account();
    List<String> names = grant.names().isEmpty() ? List.of("") : grant.names();
    Permission may = grant.permission();
    return may.verbs().stream()
        .flatMap(verb ->
            names.stream()
                .map(name ->
                    new Access(user, verb, may.group(), may.resource(), grant.namespace(), name)));
  }

  private boolean isAllowed(Access access) {
    String[] resource = access.resource.split("/", 2);
    Json spec =
        Json.EMPTY.with(
            "resourceAttributes",
            Map.of(
                "verb",
                access.verb,
                "group",
                access.group,
                "resource",
                resource[0],
                "subresource",
                resource.length == 2 ? resource[1] : "",
                "namespace",
                access.namespace,
                "name",
                access.name));
    if (!access.user.isEmpty()) {
      spec =
          spec.with("user", access.user)
              .with(
                  "groups",
                  access.user.equals(STOCK_USER)
                      ? List.of("system:authenticated")
                      : List.of(
                          "system:authenticated",
                          "system:serviceaccounts",
                          "system:serviceaccounts:" + home));
    }
    String reviews = access.user.isEmpty() ? "selfsubjectaccessreviews" : "subjectaccessreviews";
    try {
      return api.create(
              api.url("apis/authorization.k8s.io/v1", reviews), Json.EMPTY.with("spec", spec))
          .at("status", "allowed")
          .isTrue();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
