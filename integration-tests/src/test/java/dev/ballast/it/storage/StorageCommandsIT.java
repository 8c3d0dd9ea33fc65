package dev.ballast.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.User;
import dev.ballast.it.NeedsKubernetes134;
import dev.ballast.storage.StorageModule;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class StorageCommandsIT {
  private static final String BINARY = System.getProperty("ballast.binary");

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Disks disks = new Disks(cluster);

  @Test
  void explainersNameWhatEachObjectWaitsFor() {
    disks.add(disks.claim("waiting"));
    disks.add(disks.claim("held"));
    cluster.create(Disks.pod("report", "elsewhere", "held"));
    cluster.delete(Kinds.CLAIM, "held");
    assertThat(explain(Kinds.CLAIM, "waiting")).contains("Pending", "no StorageClass");
    assertThat(explain(Kinds.CLAIM, "held")).contains("Terminating", "report");

    String disk = disks.named("disk");
    disks.add(disks.volume("disk"));
    cluster.set(Kinds.VOLUME, disk, "status.phase", "Available");
    disks.add(
        Manifest.of(StorageKinds.ATTACHMENT.type(), disk)
            .with(
                "spec",
                Map.of(
                    "attacher",
                    Disks.DRIVER,
                    "nodeName",
                    "elsewhere",
                    "source",
                    Map.of("persistentVolumeName", disk))));
    cluster.set(StorageKinds.ATTACHMENT, disk, "status.attachError.message", "no free slot");
    assertThat(explain(Kinds.CLAIM, "waiting"))
        .contains(disk + " suits it", "persistentvolume-binder-controller");
    assertThat(explain(StorageKinds.ATTACHMENT, disk)).contains("Attaching", "no free slot");
    assertThat(cluster.shell(Path.of(BINARY), "", "explain", "pv/" + disk).output())
        .containsSubsequence("Available", "Retain", "on elsewhere");
  }

  @Test
  @NeedsKubernetes134
  void attributesClassesAndDeviceClaimsAreExplainedToo() {
    String gold = disks.named("gold");
    disks.add(
        Manifest.of(StorageKinds.ATTRIBUTES_CLASS.type(), gold)
            .with("driverName", Disks.DRIVER)
            .with("parameters.iops", "9"));
    disks.add(disks.claim("data").with("spec.volumeAttributesClassName", gold));
    cluster.delete(StorageKinds.ATTRIBUTES_CLASS, gold);
    disks.add(
        Manifest.of(StorageKinds.RESOURCE_CLAIM.type(), "gpu").with("spec.devices", Map.of()));
    cluster.set(StorageKinds.RESOURCE_CLAIM, "gpu", "status.allocation", Map.of());
    cluster.set(
        StorageKinds.RESOURCE_CLAIM,
        "gpu",
        "status.reservedFor",
        List.of(Map.of("resource", "pods", "name", "ghost", "uid", "1")));

    assertThat(explain(StorageKinds.ATTRIBUTES_CLASS, gold))
        .contains("Terminating", "claim " + cluster.key("data"));
    assertThat(explain(StorageKinds.RESOURCE_CLAIM, "gpu")).contains("have ended: ghost");
  }

  @Test
  void aDryRunReportsABindingAndAnAttachAndWritesNothing(@TempDir Path folder) {
    String node = disks.named("a");
    disks.add(
        Manifest.of(Kinds.NODE.type(), node)
            .annotated("volumes.kubernetes.io/controller-managed-attach-detach", "true"));
    disks.add(disks.volume("disk"));
    cluster.set(Kinds.VOLUME, disks.named("disk"), "status.phase", "Available");
    disks.add(disks.claim("data"));
    var volumes =
        List.of(
            Map.of("name", "san", "fc", Map.of("wwids", List.of("36a"))),
            Map.of("name", "ebs", "awsElasticBlockStore", Map.of("volumeID", "vol-1")));
    cluster.create(Disks.pod("user", node).with("spec.volumes", volumes));
    Path log = folder.resolve("ballast.log");
    List<String> command =
        List.of(
            BINARY,
            "--dry-run",
            "--secure-port=0",
            "--controllers=persistentvolume-binder,attachdetach",
            "--kubeconfig=" + cluster.network().kubeconfig(User.AUDITED_ADMIN));

    try (var _ = TetheredProcess.start(command, log)) {
      await()
          .untilAsserted(() ->
              assertThat(Files.readString(log))
                  .contains(
                      "would update persistentvolumes " + disks.named("disk"),
                      "would create volumeattachments",
                      "nodes/status " + node)
                  .doesNotContain("Exception"));
    }
    assertThat(cluster.network().writes()).isEmpty();
  }

  private String explain(Kind<?> kind, String name) {
    Explainer explainer =
        new StorageModule()
            .explainers().stream()
                .filter(it -> it.type().equals(kind.type()))
                .findAny()
                .orElseThrow();
    return explainer
        .explain(new Evidence(cluster.reader()), cluster.key(name), Instant.now())
        .toString();
  }
}
