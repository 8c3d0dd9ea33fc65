package dev.ballast.assembly.manifests;

import dev.ballast.api.Controller;
import dev.ballast.api.object.Json;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.runtime.HostSettings;
import dev.ballast.runtime.operation.OperationOptions;
import java.util.List;
import java.util.Map;

/**
 * One Ballast in one cluster.
 *
 * @param shape how its pods are run
 * @param namespace where they are
 * @param flags what they are started with
 * @param controllers what those flags select
 */
record Installation(
    Shape shape, String namespace, GivenFlags flags, List<Controller<?>> controllers) {
  /** Only modules may run in a Deployment: with its own controllers down, none would heal it. */
  enum Shape {
    DAEMON_SET,
    STATIC_POD,
    DEPLOYMENT
  }

  /** The Lease's name, so that instances which split the work share no object. */
  String name() {
    return ElectionFlags.leaseName(flags);
  }

  HostSettings host() {
    return ManagerFlags.host(flags, home());
  }

  OperationOptions operation() {
    return ManagerFlags.operation(flags, home());
  }

  private String home() {
    return flags.get(CoreFlags.MODULES_ONLY) ? namespace : ManagerFlags.SYSTEM_NAMESPACE;
  }

  Map<String, String> labels() {
    return Json.EMPTY
        .with("app.kubernetes.io/name", "ballast")
        .with("app.kubernetes.io/instance", name())
        .texts();
  }

  /** The start of one of its objects. An empty {@code inNamespace} is the cluster's scope. */
  Json object(String apiVersion, String kind, String inNamespace, String objectName) {
    Json metadata =
        Json.EMPTY
            .with("name", objectName)
            .with("namespace", inNamespace.isEmpty() ? null : inNamespace)
            .with("labels", labels());
    return Json.EMPTY.with("apiVersion", apiVersion).with("kind", kind).with("metadata", metadata);
  }
}
