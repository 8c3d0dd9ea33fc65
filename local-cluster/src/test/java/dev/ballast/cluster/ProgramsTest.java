package dev.ballast.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okio.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
  @TempDir Path root;
  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, byte[]> files = new HashMap<>();
  private HttpServer mirror;
  private String mirrorUrl;

  @BeforeEach
  void aMachineWithNothingButAFileServer() throws IOException {
    mirror = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    mirror.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] file = files.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(file == null ? 404 : 200, 0);
            exchange.getResponseBody().write(file == null ? new byte[0] : file);
          }
        });
    mirror.start();
    mirrorUrl = "http://127.0.0.1:" + mirror.getAddress().getPort();
    environment.put("HOME", root.resolve("a home").toString());
    environment.put("PATH", root.resolve("bin").toString());
    environment.put("BALLAST_ENVTEST_INDEX", mirrorUrl + "/index.yaml");
  }

  @AfterEach
  void stopTheFileServer() {
    mirror.stop(0);
  }

  @Test
  void kubebuilderAssetsComeFirst() throws IOException {
    conda("micromamba", "");
    Path etcd = program("assets/etcd", "");
    environment.put("KUBEBUILDER_ASSETS", etcd.getParent().toString());

    assertThat(resolve("etcd")).isEqualTo(etcd);
  }

  @Test
  void assetsThatLackAProgramAreAnErrorAndNotPassedOver() {
    environment.put("KUBEBUILDER_ASSETS", root.toString());

    assertThatThrownBy(() -> resolve("kube-apiserver"))
        .hasMessageContainingAll("KUBEBUILDER_ASSETS", root + "/kube-apiserver");
  }

  @Test
  void condaIsAskedOnceAndOnlyForCondaForge() throws IOException {
    conda("conda", "");

    assertThat(resolve("etcd")).isExecutable().isEqualTo(resolve("etcd"));
    assertThat(Files.readAllLines(root.resolve("calls")))
        .singleElement()
        .asString()
        .contains("--override-channels --channel conda-forge", "kubernetes-server=1.34");
  }

  @Test
  void anOlderReleaseIsNeverReplacedByTheNewest() throws IOException {
    publishArchive();
    resolve("etcd");
    environment.put("BALLAST_KUBERNETES", "1.32");
    assertThatThrownBy(() -> resolve("etcd"))
        .hasMessageContaining("only conda-forge has Kubernetes 1.32");

    conda("micromamba", "");
    assertThat(resolve("etcd").toString()).contains("kubernetes-1.32");
    assertThat(root.resolve("calls")).content().contains("kubernetes-server=1.32");
  }

  @Test
  void anInstallationThatBrokeOffIsDoneAgain() throws IOException {
    conda("micromamba", "echo no space left; exit 1");
    assertThatThrownBy(() -> resolve("etcd")).hasMessageContaining("no space left");

    conda("micromamba", "");
    assertThat(resolve("etcd")).isExecutable();
    assertThat(Files.readAllLines(root.resolve("calls"))).hasSize(2);
  }

  @Test
  void withoutCondaTheEnvtestArchiveIsUsedAndKept() throws IOException {
    publishArchive();
    assertThat(resolve("kube-apiserver")).isExecutable().content().contains("from the archive");

    files.clear();
    assertThat(resolve("etcd")).isExecutable();
  }

  @Test
  void anArchiveWithAnotherChecksumIsNotUnpacked() throws IOException {
    publishArchive();
    files.get("/archive.tar.gz")[20] ^= 1;

    assertThatThrownBy(() -> resolve("etcd")).hasMessageContaining("SHA-512");
    assertThat(root.resolve("a home/.cache/ballast").resolve(EnvtestArchive.NAME)).doesNotExist();
  }

  @Test
  void whenEverySourceFailsEachIsNamedWithTheWayOut() {
    assertThatThrownBy(() -> resolve("etcd"))
        .isInstanceOf(ClusterException.class)
        .hasMessageContainingAll(
            "Set KUBEBUILDER_ASSETS", "neither micromamba nor conda", "index.yaml answered 404");
  }

  @Test
  void aClientThatTheArchiveLacksIsTakenFromThePath() throws IOException {
    assertThat(program("bin/helm", "")).isEqualTo(resolve("helm"));
  }

  private Path resolve(String program) {
    return new Programs(environment, _ -> {}).resolve(program);
  }

  private void conda(String name, String ending) throws IOException {
    program(
        "bin/" + name,
        """
        echo "$@" >> '%s/calls'
        mkdir -p "$5/bin" && cp "$0" "$5/bin/etcd"
        %s
        """
            .formatted(root, ending));
  }

  private void publishArchive() throws IOException {
    for (String name : List.of("etcd", "kube-apiserver", "kubectl")) {
      program("controller-tools/envtest/" + name, "echo from the archive");
    }
    Path archive = root.resolve("archive.tar.gz");
    TetheredProcess.run(
        List.of("tar", "-czf", archive.toString(), "-C", root.toString(), "controller-tools"),
        root.resolve("tar.log"));
    byte[] content = Files.readAllBytes(archive);
    String index =
        """
        releases:
          v1.34.1:
            %s:
              hash: %s
              selfLink: %s/archive.tar.gz
        """
            .formatted(EnvtestArchive.fileName(), ByteString.of(content).sha512().hex(), mirrorUrl);
    files.putAll(Map.of("/archive.tar.gz", content, "/index.yaml", index.getBytes(UTF_8)));
  }

  private Path program(String path, String script) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + script);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }
}
