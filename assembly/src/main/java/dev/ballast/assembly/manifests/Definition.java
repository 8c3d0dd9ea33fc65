package dev.ballast.assembly.manifests;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.ResourceType;
import dev.ballast.assembly.modules.LoadedModule;
import java.util.List;

/**
 * A module's CRD. Deleting one deletes all of its objects and their pods, so the manifests never
 * hold it. They hold a role that lets the manager install it, and the role is also the request.
 *
 * @param crd the whole object
 */
public record Definition(Json crd) {
  static final ResourceType TYPE =
      new ResourceType(
          "apiextensions.k8s.io",
          "v1",
          "CustomResourceDefinition",
          "customresourcedefinitions",
          false);

  /** The CRDs among a module's manifests. */
  public static List<Definition> of(LoadedModule module) {
    return module.ask(ControllerModule::manifests).stream()
        .filter(Definition::isOne)
        .map(Definition::new)
        .toList();
  }

  static boolean isOne(Json object) {
    return TYPE.is(object.at("apiVersion").text(), object.at("kind").text());
  }

  String name() {
    return crd.at("metadata", "name").text();
  }

  /** The name of the ClusterRole that asks for it. */
  String role() {
    return "ballast:install:" + name();
  }

  /** What that role allows. A server-side apply may create under a name, as a POST may not. */
  List<Grant> grants() {
    return List.of(
        Grant.of("", TYPE.group(), TYPE.plural(), "get", "create", "patch")
            .limitedTo(List.of(name())),
        Grant.of("", Rbac.GROUP, "clusterroles", "list").limitedTo(List.of(role())));
  }
}
