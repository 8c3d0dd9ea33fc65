package dev.ballast.assembly.manifests;

import dev.ballast.api.object.Json;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.manifests.Installation.Shape;
import dev.ballast.runtime.serving.ServingOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The DaemonSet, static pod or Deployment that runs an installation. */
record Workload(Installation installation, String image) {
  private static final int NOBODY = 65532;

  Json object() {
    String namespace = installation.namespace();
    return switch (installation.shape()) {
      case STATIC_POD ->
          installation.object("v1", "Pod", namespace, installation.name()).with("spec", pod());
      case DAEMON_SET ->
          installation
              .object("apps/v1", "DaemonSet", namespace, installation.name())
              .with("spec", templated());
      case DEPLOYMENT ->
          installation
              .object("apps/v1", "Deployment", namespace, installation.name())
              .with(
                  "spec",
                  installation.operation().election().isPresent()
                      ? templated().with("replicas", 2)
                      : templated()
                          .with("replicas", 1)
                          .with("strategy", Map.of("type", "Recreate")));
    };
  }

  private Json templated() {
    return Json.EMPTY
        .with(List.of("selector", "matchLabels"), installation.labels())
        .with(List.of("template", "metadata", "labels"), installation.labels())
        .with(List.of("template", "spec"), pod());
  }

  private Json pod() {
    Json pod = Json.EMPTY;
    if (installation.shape() != Shape.STATIC_POD) {
      pod = pod.with("serviceAccountName", installation.name());
    }
    if (installation.shape() != Shape.DEPLOYMENT) {
      pod = pod.with("hostNetwork", true).with("priorityClassName", "system-node-critical");
    }
    if (installation.shape() == Shape.DAEMON_SET) {
      pod =
          pod.with("nodeSelector", Map.of("node-role.kubernetes.io/control-plane", ""))
              .with("tolerations", List.of(Map.of("operator", "Exists")));
    }
    List<Json> volumes =
        new ArrayList<>(List.of(Json.EMPTY.with("name", "tmp").with("emptyDir", Json.EMPTY)));
    List<Json> mounts =
        new ArrayList<>(List.of(Json.EMPTY.with("name", "tmp").with("mountPath", "/tmp")));
    for (String path : hostPaths()) {
      Json named = Json.EMPTY.with("name", "host-" + volumes.size());
      // Without a type, a missing file would become a folder on the node.
      boolean isFolder = path.equals(installation.flags().get(CoreFlags.MODULES_DIR));
      volumes.add(
          named.with(
              "hostPath", Json.EMPTY.with("path", path).with("type", isFolder ? null : "File")));
      mounts.add(named.with("mountPath", path).with("readOnly", true));
    }
    return pod.with("securityContext", podSecurity())
        .with("containers", List.of(container().with("volumeMounts", mounts)))
        .with("volumes", volumes);
  }

  /** The files that the flags name. A Deployment may run on any node, so its image holds them. */
  private List<String> hostPaths() {
    return installation.flags().texts().entrySet().stream()
        .filter(flag -> installation.shape() != Shape.DEPLOYMENT && flag.getValue().startsWith("/"))
        .filter(flag ->
            flag.getKey().equals(CoreFlags.MODULES_DIR.name())
                || flag.getKey().matches(".*(-file|kubeconfig)"))
        .map(Map.Entry::getValue)
        .distinct()
        .toList();
  }

  private Json podSecurity() {
    Json security = Json.EMPTY.with("seccompProfile", Map.of("type", "RuntimeDefault"));
    // Only root can read a control-plane node's keys and kubeconfigs.
    if (installation.shape() != Shape.DEPLOYMENT
        && installation.flags().texts().keySet().stream()
            .anyMatch(name -> name.matches(".*(key-file|kubeconfig)"))) {
      return security.with("runAsUser", 0);
    }
    // OpenShift picks a Deployment's user itself; elsewhere the image's counts.
    return security
        .with("runAsNonRoot", true)
        .with("runAsUser", installation.shape() == Shape.DEPLOYMENT ? null : NOBODY);
  }

  private Json container() {
    Json container =
        Json.EMPTY
            .with("name", "ballast")
            .with("image", image)
            .with(
                "args",
                installation.flags().texts().entrySet().stream()
                    .flatMap(Workload::arguments)
                    .toList())
            .with(
                List.of("resources", "requests"),
                Json.EMPTY.with("cpu", "200m").with("memory", "256Mi"))
            .with(
                "securityContext",
                Json.EMPTY
                    .with("allowPrivilegeEscalation", false)
                    .with("readOnlyRootFilesystem", true)
                    .with("capabilities", Map.of("drop", List.of("ALL"))));
    return installation
        .operation()
        .serving()
        .map(serving -> probed(container, serving))
        .orElse(container);
  }

  /** The kubelet expands {@code $(NAME)} in an argument, and reads {@code $$} as {@code $}. */
  private static Stream<String> arguments(Map.Entry<String, String> flag) {
    return Stream.of(flag.getValue().split("\n", -1))
        .map(value -> "--" + flag.getKey() + "=" + value.replace("$", "$$"));
  }

  private static Json probed(Json container, ServingOptions serving) {
    boolean everyAddress = Set.of("0.0.0.0", "::").contains(serving.bindAddress());
    Json get =
        Json.EMPTY
            .with("scheme", "HTTPS")
            .with("host", everyAddress ? null : serving.bindAddress())
            .with("port", serving.port());
    return container
        .with(
            "ports",
            List.of(Json.EMPTY.with("name", "https").with("containerPort", serving.port())))
        .with("startupProbe", probe(get, "/livez", 24))
        .with("livenessProbe", probe(get, "/livez", 8))
        .with("readinessProbe", probe(get, "/readyz", 3));
  }

  private static Json probe(Json get, String path, int failures) {
    return Json.EMPTY
        .with("httpGet", get.with("path", path))
        .with("timeoutSeconds", 10)
        .with("failureThreshold", failures);
  }
}
