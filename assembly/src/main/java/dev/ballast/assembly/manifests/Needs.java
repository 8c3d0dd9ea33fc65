package dev.ballast.assembly.manifests;

import static dev.ballast.assembly.flags.ManagerFlags.SYSTEM_NAMESPACE;

import dev.ballast.api.Controller;
import dev.ballast.api.Permission;
import dev.ballast.api.PermissionLimit;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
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
public final class Needs {
  private static final String COORDINATION = "coordination.k8s.io";
  private static final Set<String> READS = Set.of("get", "list", "watch");
  private static final Set<String> CORE_CLUSTER_SCOPED =
      Set.of("namespaces", "nodes", "persistentvolumes");
  private static final Permission EVENTS = new Permission("", "events", List.of("create", "patch"));

  private static final PermissionLimit UNLIMITED = new PermissionLimit("", List.of());

  private final List<Grant> grants = new ArrayList<>();
  private final HostSettings host;
  private final OperationOptions operation;

  private Needs(Installation installation) {
    host = installation.host();
    operation = installation.operation();
  }

  /** For a manager with these flags. {@code home} is its own namespace. */
  public static List<Grant> of(GivenFlags flags, String home, List<Controller<?>> controllers) {
    Shape shape = flags.get(CoreFlags.MODULES_ONLY) ? Shape.DEPLOYMENT : Shape.STATIC_POD;
    return of(new Installation(shape, home, flags, controllers));
  }

  static List<Grant> of(Installation installation) {
    var needs = new Needs(installation);
    installation.controllers().forEach(needs::addController);
    needs.operation.serving().ifPresent(needs::addEndpoints);
    if (!needs.operation.dryRun()) {
      needs.operation.election().ifPresent(needs::addElection);
    }
    List<String> accounts =
        installation.controllers().stream()
            .map(needs::accountOf)
            .filter(account -> !account.isEmpty())
            .distinct()
            .sorted()
            .toList();
    if (!accounts.isEmpty()) {
      needs.addTokens(accounts);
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
        .forEach(watch -> add("", controller, watch, UNLIMITED));
    String account = accountOf(controller);
    for (Permission permission : controller.permissions()) {
      add(account, controller, permission, controller.limitOf(permission).orElse(UNLIMITED));
    }
    add(account, controller, EVENTS, UNLIMITED);
  }

  /** Empty for the manager's own identity. */
  private String accountOf(Controller<?> controller) {
    return host.serviceAccounts() && !controller.worksAsManager() ? controller.account() : "";
  }

  private void add(
      String account, Controller<?> controller, Permission declared, PermissionLimit limit) {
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
    List<String> namespaces =
        everywhere || !limit.namespace().isEmpty() ? List.of(limit.namespace()) : host.namespaces();
    for (String namespace : namespaces) {
      grants.add(new Grant(account, namespace, permission, limit.names()));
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
