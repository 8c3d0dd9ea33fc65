package dev.ballast.assembly.manifests;

import dev.ballast.api.Permission;
import java.util.List;

/**
 * One permission, for one identity, in one place.
 *
 * @param account a controller's service account; empty for the manager's own identity
 * @param namespace empty for the whole cluster
 * @param permission what may be done
 * @param names the objects that it is limited to; empty for all
 */
public record Grant(String account, String namespace, Permission permission, List<String> names) {
  /** A grant to the manager itself. */
  static Grant of(String namespace, String group, String resource, String... verbs) {
    return new Grant("", namespace, new Permission(group, resource, List.of(verbs)), List.of());
  }

  Grant limitedTo(List<String> objects) {
    return new Grant(account, namespace, permission, objects);
  }
}
