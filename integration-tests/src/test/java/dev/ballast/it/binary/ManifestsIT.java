package dev.ballast.it.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.assembly.modules.ModuleJars;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.User;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  @TempDir Path folder;
  private String manifests;

  private String kubectl(String input, String... arguments) {
    return cluster.shell(Programs.find("kubectl"), input, arguments).output();
  }

  /** Applies the manifests, and runs the binary as their pod would be: its account, its flags. */
  private Binary install(String... flags) throws IOException {
    String name = cluster.namespace();
    List<String> command =
        new ArrayList<>(List.of("manifests", "-n", name, "--leader-elect-resource-name=" + name));
    command.addAll(List.of("--bind-address=127.0.0.1", "--secure-port=" + Binary.freePort()));
    command.addAll(List.of(flags));
    manifests = Binary.run(cluster, command.toArray(String[]::new)).output();
    kubectl(manifests, "apply", "--filename=-");
    cluster.afterwards(() -> uninstall());

    Json pod =
        Manifests.read(new ByteArrayInputStream(manifests.getBytes(UTF_8)))
            .getLast()
            .at("spec", "template", "spec");
    String token = cluster.kubectl("create", "token", pod.at("serviceAccountName").text()).strip();
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            Files.readString(cluster.network().kubeconfig(User.NOBODY))
                .replace(cluster.local().token(User.NOBODY), token));
    kubectl(
        "",
        "--kubeconfig=" + kubeconfig,
        "config",
        "set-context",
        "--current",
        "--namespace=" + name);

    List<String> arguments = new ArrayList<>(List.of("--kubeconfig=" + kubeconfig));
    pod.at("containers").list().getFirst().at("args").list().stream()
        .map(argument -> argument.text().replace("/opt/ballast/modules", folder.toString()))
        .forEach(arguments::add);
    return Binary.start(cluster, folder, arguments);
  }

  private void uninstall() {
    kubectl(manifests, "delete", "--wait=false", "--ignore-not-found", "--filename=-");
  }

  private void assertNothingWasForbidden() {
    assertThat(cluster.network().requests())
        .isNotEmpty()
        .noneMatch(request -> request.code() == 403);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--controllers=*", "--static-pod", "--static-pod --rbac-only", "--dry-run"})
  void theServerAcceptsThemAndTheyHoldNoDeployment(String flags) {
    // A pod needs the account "default", which only the test has made.
    String command = "manifests -n " + cluster.namespace() + " " + flags;
    manifests = Binary.run(cluster, command.split(" ", -1)).output();

    assertThat(kubectl(manifests, "apply", "--dry-run=server", "--validate=strict", "--filename=-"))
        .contains("created")
        .doesNotContain("deployment.apps", "customresourcedefinition");
  }

  @Test
  void theWorkloadControllersWorkUnderExactlyThatRbac() throws IOException {
    install(
        "--controllers=deployment,replicaset,replicationcontroller,disruption,horizontalpodautoscaling",
        "--watch-namespaces=" + cluster.namespace());

    cluster.create(Manifest.deployment("web", 2));
    cluster.create(Manifest.budget("web").with("spec.maxUnavailable", 1));
    cluster.create(Manifest.autoscaler("web", 3, 4));
    cluster.await(Kinds.DEPLOYMENT, "web", web -> web.getStatus().getAvailableReplicas() == 3);
    cluster.setImage(Kinds.DEPLOYMENT, "web", "app:2");
    cluster.awaitRollout(Kinds.DEPLOYMENT, "web");
    cluster.await(Kinds.BUDGET, "web", budget -> budget.getStatus().getDisruptionsAllowed() == 1);

    assertNothingWasForbidden();
  }

  @Test
  void theManagerInstallsTheCrdAndDeletingTheManifestsKeepsItsObjects() throws IOException {
    install(
            "--controllers=deploymentconfig,replicationcontroller",
            "--use-service-account-credentials",
            "--watch-namespaces=" + cluster.namespace())
        .awaitLog("the CRD deploymentconfigs.apps.openshift.io");
    cluster.kubectl(
        "wait", "--for=condition=Established", "crd/deploymentconfigs.apps.openshift.io");
    cluster.apply(
        """
        apiVersion: apps.openshift.io/v1
        kind: DeploymentConfig
        metadata: {name: legacy}
        spec:
          replicas: 1
          selector: {app: legacy}
          template:
            metadata: {labels: {app: legacy}}
            spec: {containers: [{name: app, image: "app:1"}]}
        """);
    await().until(() -> cluster.list(Kinds.POD).size() == 1);
    assertNothingWasForbidden();

    uninstall();
    assertThat(cluster.kubectl("get", "deploymentconfigs.apps.openshift.io")).contains("legacy");
  }

  @Test
  void modulesAloneStayInTheirNamespacesAndWriteAsThemselves() throws IOException {
    String tenant = cluster.newNamespace();
    ModuleJars.named("greeter").saveAs(folder.resolve("greeter.jar"));
    Binary manager =
        install(
            "--modules-only",
            "--modules-dir=" + folder,
            "--use-service-account-credentials",
            "--watch-namespaces=" + cluster.namespace() + "," + tenant);

    cluster.create(Manifest.of(Kinds.CONFIG_MAP.type(), "wanted"));
    cluster.await(Kinds.CONFIG_MAP, "wanted", map -> map.containsData("greeter"));
    Files.writeString(folder.resolve("damaged.jar"), "PK");
    ModuleJars.named("greeter").greeting("upgraded").saveAs(folder.resolve("greeter.jar"));
    cluster.await(Kinds.CONFIG_MAP, "wanted", map -> map.getDataMap().containsValue("upgraded"));
    manager.awaitLog("damaged.jar: it is damaged");

    assertNothingWasForbidden();
    assertThat(cluster.network().requests())
        .noneMatch(request -> request.namespace().equals("kube-system"));
    assertThat(cluster.network().writes())
        .as("the writes, apart from the manager's signing the module in")
        .filteredOn(write -> !write.resource().startsWith("serviceaccounts"))
        .isNotEmpty()
        .allMatch(write -> write.account().endsWith("greeter"));
    assertThat(cluster.list(Kinds.DEPLOYMENT)).hasSize(1);
    assertThat(cluster.list(Kinds.REPLICA_SET)).isEmpty();
  }
}
