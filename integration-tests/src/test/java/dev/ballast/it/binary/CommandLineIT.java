package dev.ballast.it.binary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.User;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Outcome;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CommandLineIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  @TempDir Path folder;

  private void assertRefused(String cause, String... arguments) {
    Outcome outcome = Binary.run(cluster, arguments);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).hasLineCount(1).startsWith("ballast: ").contains(cause);
  }

  @Test
  void aConfigurationThatCannotWorkGetsOneLine() throws IOException {
    String sound = Files.readString(cluster.local().kubeconfig(User.NOBODY));
    Path refused =
        Files.writeString(
            folder.resolve("refused"), sound.replace(cluster.local().token(User.NOBODY), "stale"));

    assertRefused("401 Unauthorized", "--secure-port=0", "--kubeconfig=" + refused);
    assertRefused("absent", "--kubeconfig=" + folder.resolve("absent"));
    assertRefused(
        "malformed", "--kubeconfig=" + Files.writeString(folder.resolve("malformed"), "a: [\n"));
    assertRefused("did you mean 'deployment'", "--controllers=deploymnet");
  }

  @Test
  void aCopyWorksAsAKubectlPluginThroughALink() throws IOException {
    Path copy =
        Files.copy(
            Binary.PATH, Files.createDirectory(folder.resolve("my tools")).resolve("ballast"));
    Path link =
        Files.createSymbolicLink(folder.resolve("kubectl-ballast"), folder.relativize(copy));

    assertThat(
            cluster
                .shell(link, "", "controllers", "--stock-flag", "--controllers=deployment")
                .output())
        .isEqualToIgnoringNewLines("*,-deployment-controller");
  }

  @Test
  void explainNamesWhatHoldsANamespace() {
    cluster.create(
        Manifest.pod("stuck", "app").with("metadata.finalizers", List.of("example.com/hold")));
    cluster.delete(Kinds.POD, "stuck");
    cluster.delete(Kinds.NAMESPACE, cluster.namespace());

    assertThat(Binary.run(cluster, "explain", "namespace/" + cluster.namespace()).output())
        .contains("stuck", "example.com/hold");
  }

  @Test
  void everyFlagOfTheStockManagerIsKnown() {
    String help = cluster.shell(Programs.find("kube-controller-manager"), "", "--help").output();
    List<String> arguments = new ArrayList<>(List.of("controllers"));
    Pattern.compile("(?m)^ {6}(--[a-z0-9-]+)")
        .matcher(help)
        .results()
        .map(flag -> flag.group(1))
        .filter(flag -> !List.of("--version", "--controllers", "--logging-format").contains(flag))
        .forEach(flag -> arguments.add(flag + (flag.equals("--feature-gates") ? "=" : "=0")));

    assertThat(arguments).hasSizeGreaterThan(130);
    assertThat(Binary.run(cluster, arguments.toArray(String[]::new)).output())
        .contains("deployment-controller");
  }

  @Test
  void onKubeadmsCommandLineItOutwaitsAnOutageWorksAndStopsCleanly() throws Exception {
    Path kubeconfig = cluster.network().kubeconfig(User.CONTROLLER_MANAGER);
    Path ca = cluster.local().certificateFile();
    Fault outage = cluster.network().outage();
    var manager =
        Binary.start(
            cluster,
            folder,
            List.of(
                "--kubeconfig=" + kubeconfig,
                "--authentication-kubeconfig=" + kubeconfig,
                "--authorization-kubeconfig=" + kubeconfig,
                "--bind-address=127.0.0.1",
                "--client-ca-file=" + ca,
                "--requestheader-client-ca-file=" + ca,
                "--root-ca-file=" + ca,
                "--service-account-private-key-file=/etc/kubernetes/pki/sa.key",
                "--cluster-name=kubernetes",
                "--allocate-node-cidrs=true",
                "--controllers=deployment,replicaset,statefulset",
                "--leader-elect=true",
                "--use-service-account-credentials=true",
                // So that it keeps to this test.
                "--secure-port=" + Binary.freePort(),
                "--leader-elect-resource-name=" + cluster.namespace(),
                "--watch-namespaces=" + cluster.namespace(),
                "--logging-format=json"));
    manager.awaitLog("is unreachable");
    manager.awaitLog("Not running statefulset-controller");
    outage.end();
    manager.awaitLog("so the later controllers run too");

    cluster.create(Manifest.deployment("web", 2));
    cluster.awaitRollout(Kinds.DEPLOYMENT, "web");
    manager.tether().process().toHandle().destroy();

    assertThat(manager.tether().process().waitFor()).isZero();
    assertThat(manager.log().lines().map(line -> Json.parse(line).at("msg").text()))
        .anyMatch(it -> it.contains("no effect") && it.contains("--cluster-name"))
        .anyMatch(it -> it.contains("must still run") && it.contains("job-controller"));
  }
}
