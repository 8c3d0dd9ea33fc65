package dev.ballast.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.cluster.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @TempDir Path folder;
  private Process demo;

  @AfterEach
  void endTheDemo() {
    demo.destroyForcibly();
  }

  @Test
  void aKeptDemoTellsItsStoriesHandsOverItsClusterAndLeavesNothingWhenKilled() throws Exception {
    Path output = start(new ProcessBuilder(), "--keep");
    await()
        .atMost(Duration.ofMinutes(5))
        .until(() -> Files.readString(output).contains("tail -f") || !demo.isAlive());

    String told = Files.readString(output);
    assertThat(told)
        .containsSubsequence(
            "25 new",
            "Never fewer than 25 pods were ready",
            "replicas: 10",
            "Never fewer than 25 pods were ready",
            "ReplicasOverridden",
            "removed its 3 pods",
            "25 ready endpoints",
            "node-3 is NotReady",
            "taints were lifted",
            "6 pods succeeded",
            "bound to the volume disk",
            "export KUBECONFIG=");
    Path kubeconfig =
        Path.of(
            Pattern.compile("KUBECONFIG=(.*)")
                .matcher(told)
                .results()
                .toList()
                .getFirst()
                .group(1));
    Process kubectl =
        new ProcessBuilder(
                Programs.find("kubectl").toString(),
                "--kubeconfig=" + kubeconfig,
                "--cache-dir=" + folder,
                "get",
                "deployment/web")
            .start();
    assertThat(new String(kubectl.getInputStream().readAllBytes(), UTF_8)).contains("25/25");

    List<ProcessHandle> children = demo.descendants().toList();
    assertThat(children).hasSizeGreaterThanOrEqualTo(3);
    demo.destroyForcibly();
    await().until(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
    await().until(() -> Files.notExists(kubeconfig.getParent()));
  }

  @Test
  void aMissingProgramIsOneLineWithTheCause() throws Exception {
    var builder = new ProcessBuilder();
    builder.environment().put("KUBEBUILDER_ASSETS", folder.toString());
    Path output = start(builder, "--keep=false");

    assertThat(demo.waitFor()).isEqualTo(1);
    assertThat(Files.readAllLines(output)).hasSize(2).last().asString().contains(folder + "/etcd");
  }

  /** The user's own kubeconfig is unreadable, so any use of it would end the demo. */
  private Path start(ProcessBuilder builder, String flag) throws IOException {
    Path output = folder.resolve("output");
    Path own = Files.writeString(folder.resolve("kubeconfig"), "{ not a kubeconfig");
    builder.environment().put("KUBECONFIG", own.toString());
    demo =
        builder
            .command(System.getProperty("ballast.binary"), "demo", flag)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    return output;
  }
}
