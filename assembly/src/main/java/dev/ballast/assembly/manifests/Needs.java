package dev.ballast.assembly.manifests;

import static dev.ballast.assembly.flags.ManagerFlags.SYSTEM_NAMESPACE;

import dev.ballast.api.Controller;
import dev.ballast.api.Permission;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.manifests.Installation.Shape;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostSettings;
import dev.ballast.runtime.election.ElectionOptions;
import dev.ballast.runtime.operation.OperationOptions;
import dev.ballast.runtime.serving.ServingOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The least that an installation must be allowed, from its flags and its controllers' declarations.
 */
final class Needs {
  private static final String COORDINATION = "coordination.k8s.io";
  private static final Set<String> READS = Set.of("get", "list", "watch");
  private static final Set<String> CORE_CLUSTER_SCOPED =
      Set.of("namespaces", "nodes", "persistentvolumes");
  private static final Permission EVENTS = new Permission("", "events", List.of("create", "patch"));

  private final List<Grant> grants = new ArrayList<>();
  private final HostSettings host;
  private final OperationOptions operation;

  private Needs(Installation installation) {
    host = installation.host();
    operation = installation.operation();
  }

  static List<Grant> of(Installation installation) {
    var needs = new Needs(installation);
    installation.controllers().forEach(needs::addController);
    needs.operation.serving().ifPresent(needs::addEndpoints);
    if (!needs.operation.dryRun()) {
      needs.operation.election().ifPresent(needs::addElection);
    }
    if (needs.host.serviceAccounts() && !installation.controllers().isEmpty()) {
      needs.addTokens(
          installation.controllers().stream()
              .map(Controller::account)
              .distinct()
              .sorted()
              .toList());
    }
    if (installation.shape() != Shape.DEPLOYMENT) {
      needs.grants.add(
          Grant.of(SYSTEM_NAMESPACE, COORDINATION, "leases", "get")
              .limitedTo(List.of(ElectionFlags.STOCK_LEASE)));
    }
    return needs.grants;
  }

  private void addController(Controller<?> controller) {
    ControllerHost.watchPermissions(controller).stream()
        // The runtime follows webhooks only when it serves the whole cluster.
        .filter(watch ->
            host.namespaces().isEmpty()
                || !watch.resource().endsWith("webhookconfigurations")
                || isClusterScoped(controller, watch))
        .forEach(watch -> add("", controller, watch));
    String account = host.serviceAccounts() ? controller.account() : "";
    controller.permissions().forEach(permission -> add(account, controller, permission));
    add(account, controller, EVENTS);
  }

  private void add(String account, Controller<?> controller, Permission declared) {
    List<String> verbs =
        declared.verbs().stream()
            .flatMap(verb ->
                operation.dryRun() && verb.equals("*") ? READS.stream() : List.of(verb).stream())
            .filter(verb -> !operation.dryRun() || READS.contains(verb))
            .toList();
    if (verbs.isEmpty()) {
      return;
    }
    var permission = new Permission(declared.group(), declared.resource(), verbs);
    boolean everywhere = host.namespaces().isEmpty() || isClusterScoped(controller, permission);
    for (String namespace : everywhere ? List.of("") : host.namespaces()) {
      grants.add(new Grant(account, namespace, permission, List.of()));
    }
  }

  private static boolean isClusterScoped(Controller<?> controller, Permission permission) {
    String plural = permission.resource().split("/", 2)[0];
    return (permission.group().isEmpty() && CORE_CLUSTER_SCOPED.contains(plural))
        || controller.watched().stream()
            .map(kind -> kind.type())
            .anyMatch(type ->
                !type.namespaced()
                    && type.group().equals(permission.group())
                    && type.plural().equals(plural));
  }

  private void addElection(ElectionOptions lease) {
    // RBAC cannot limit a create to a name.
    grants.add(Grant.of(lease.namespace(), COORDINATION, "leases", "create"));
    grants.add(
        Grant.of(lease.namespace(), COORDINATION, "leases", "get", "update", "watch")
            .limitedTo(List.of(lease.name())));
  }

  private void addTokens(List<String> accounts) {
    grants.add(Grant.of(host.accountNamespace(), "", "serviceaccounts", "create"));
    grants.add(
        Grant.of(host.accountNamespace(), "", "serviceaccounts/token", "create")
            .limitedTo(accounts));
  }

  private void addEndpoints(ServingOptions serving) {
    if (!serving.authentication().skipLookup()) {
      grants.add(
          Grant.of(SYSTEM_NAMESPACE, "", "configmaps", "get")
              .limitedTo(List.of("extension-apiserver-authentication")));
    }
    // Reviews are cluster-wide, and whoever narrows Ballast to namespaces may be unable to grant
    // them.
    if (host.namespaces().isEmpty()) {
      grants.add(Grant.of("", "authentication.k8s.io", "tokenreviews", "create"));
      grants.add(Grant.of("", "authorization.k8s.io", "subjectaccessreviews", "create"));
    }
  }
}
