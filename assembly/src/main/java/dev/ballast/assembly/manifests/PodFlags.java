package dev.ballast.assembly.manifests;

import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.flags.ServingFlags;
import dev.ballast.assembly.manifests.Installation.Shape;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.EnabledControllers.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The flags that a pod is started with, from those given to {@code ballast manifests}. */
final class PodFlags {
  private static final int STOCK_PORT = 10257;
  private static final String PORT = "10357";
  private static final String MODULES_IN_IMAGE = "/opt/ballast/modules";
  private static final String STOCK_KUBECONFIG = "/etc/kubernetes/controller-manager.conf";

  private static final String ROOT_CA_FLAG = "root-ca-file";
  private static final String ROOT_CA = "/etc/kubernetes/pki/ca.crt";

  private PodFlags() {}

  static GivenFlags of(GivenFlags given, Shape shape, EnabledControllers enabled) {
    Map<String, List<String>> kept = new LinkedHashMap<>();
    given.texts().forEach((name, text) -> kept.put(name, List.of(text)));
    ManagerFlags.idle(given, enabled.withFlags()).forEach(kept::remove);
    // These say where the person who runs the command is, not where the pod is.
    Stream.of(CoreFlags.KUBECONFIG, CoreFlags.CONTEXT, CoreFlags.NAMESPACE)
        .forEach(flag -> kept.remove(flag.name()));
    given
        .path(CoreFlags.MODULES_DIR)
        .map(folder ->
            shape == Shape.DEPLOYMENT
                ? MODULES_IN_IMAGE
                : folder.toAbsolutePath().normalize().toString())
        .ifPresent(folder -> kept.put(CoreFlags.MODULES_DIR.name(), List.of(folder)));

    GivenFlags flags = new GivenFlags(kept).withDefault(ServingFlags.PORT, PORT);
    // The pod must not run what its RBAC leaves out, even where it finds no stock manager.
    if (!enabled.in(State.HELD_BACK).isEmpty()) {
      flags = flags.withDefault(CoreFlags.LATER_CONTROLLERS, "false");
    }
    if (shape == Shape.DEPLOYMENT || !flags.get(CoreFlags.WATCH_NAMESPACES).names().isEmpty()) {
      flags = flags.withDefault(ServingFlags.SKIP_LOOKUP, "true");
    }
    if (shape != Shape.DEPLOYMENT && flags.get(ServingFlags.PORT) == STOCK_PORT) {
      throw new CommandException("--secure-port: kube-controller-manager has 10257 on these nodes");
    }
    if (shape != Shape.DEPLOYMENT) {
      flags = onControlPlaneNode(flags, enabled);
    }
    return shape == Shape.STATIC_POD
        ? flags
            .withDefault(CoreFlags.KUBECONFIG, STOCK_KUBECONFIG)
            .withDefault(CoreFlags.SERVICE_ACCOUNTS, "true")
        : flags;
  }

  /**
   * On the node's network the kubelet's probes reach loopback. Without the node's CA file, a pod
   * would publish the copy that it was given, and a new CA would never spread.
   */
  private static GivenFlags onControlPlaneNode(GivenFlags flags, EnabledControllers enabled) {
    GivenFlags local = flags.withDefault(ServingFlags.ADDRESS, "127.0.0.1");
    return ManagerFlags.honoured(enabled.running()).stream()
        .filter(flag -> flag.name().equals(ROOT_CA_FLAG))
        .findFirst()
        .map(flag -> local.withDefault(flag, ROOT_CA))
        .orElse(local);
  }
}
