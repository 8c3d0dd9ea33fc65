package dev.ballast.assembly.manifests;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.ballast.api.object.Json;
import dev.ballast.assembly.manifests.Installation.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Grants as roles and bindings: one of each for an identity and a place. The controllers' accounts
 * are not printed, because deleting these objects must not take them from the stock manager.
 */
record Rbac(Installation installation) {
  static final String GROUP = "rbac.authorization.k8s.io";

  private record Holder(String account, String namespace) {}

  private record Target(String group, String resource, List<String> names) {}

  List<Json> objects() {
    List<Json> objects = new ArrayList<>();
    if (installation.shape() != Shape.STATIC_POD) {
      objects.add(
          installation.object(
              "v1", "ServiceAccount", installation.namespace(), installation.name()));
    }
    Map<Holder, List<Grant>> held =
        Needs.of(installation).stream()
            .collect(
                groupingBy(
                    grant -> new Holder(grant.account(), grant.namespace()),
                    () ->
                        new TreeMap<>(comparing(Holder::account).thenComparing(Holder::namespace)),
                    toList()));
    held.forEach((holder, grants) -> objects.addAll(roleAndBinding(holder, grants)));
    return objects;
  }

  private List<Json> roleAndBinding(Holder holder, List<Grant> grants) {
    String name =
        "ballast:%s:%s%s"
            .formatted(
                installation.namespace(),
                installation.name(),
                holder.account.isEmpty() ? "" : ":" + holder.account);
    return roleAndBinding(holder, name, name, grants);
  }

  /** What asks the manager to install a CRD, and lets it. Installations share the role. */
  List<Json> installing(Definition definition) {
    String binding =
        "ballast:%s:%s:%s"
            .formatted(installation.namespace(), installation.name(), definition.name());
    return roleAndBinding(new Holder("", ""), definition.role(), binding, definition.grants());
  }

  private List<Json> roleAndBinding(
      Holder holder, String name, String binding, List<Grant> grants) {
    String kind = holder.namespace.isEmpty() ? "ClusterRole" : "Role";
    return List.of(
        installation
            .object(GROUP + "/v1", kind, holder.namespace, name)
            .with("rules", rules(grants)),
        installation
            .object(GROUP + "/v1", kind + "Binding", holder.namespace, binding)
            .with(
                "roleRef", Json.EMPTY.with("apiGroup", GROUP).with("kind", kind).with("name", name))
            .with("subjects", List.of(subject(holder.account))));
  }

  private Json subject(String account) {
    if (!account.isEmpty()) {
      return serviceAccount(installation.host().accountNamespace(), account);
    }
    return installation.shape() == Shape.STATIC_POD
        ? Json.EMPTY
            .with("apiGroup", GROUP)
            .with("kind", "User")
            .with("name", "system:kube-controller-manager")
        : serviceAccount(installation.namespace(), installation.name());
  }

  private static Json serviceAccount(String namespace, String name) {
    return Json.EMPTY
        .with("kind", "ServiceAccount")
        .with("name", name)
        .with("namespace", namespace);
  }

  private static List<Json> rules(List<Grant> grants) {
    Map<Target, SortedSet<String>> verbs = new TreeMap<>(comparing(Target::toString));
    for (Grant grant : grants) {
      var target =
          new Target(grant.permission().group(), grant.permission().resource(), grant.names());
      verbs.computeIfAbsent(target, _ -> new TreeSet<>()).addAll(grant.permission().verbs());
    }
    return verbs.entrySet().stream().map(rule -> rule(rule.getKey(), rule.getValue())).toList();
  }

  private static Json rule(Target target, SortedSet<String> verbs) {
    return Json.EMPTY
        .with("apiGroups", List.of(target.group))
        .with("resources", List.of(target.resource))
        .with("resourceNames", target.names.isEmpty() ? null : target.names)
        .with("verbs", verbs);
  }
}
