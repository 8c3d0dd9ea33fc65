package dev.ballast.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PersistentVolumeSpec;
import io.kubernetes.client.proto.V1Storage.VolumeAttachment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AttachIT {
  private static final Kind<VolumeAttachment> ATTACHMENT = StorageKinds.ATTACHMENT;

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Disks disks = new Disks(cluster);
  private Controllers controllers;
  private Disk.Csi disk;
  private String a;
  private String b;

  @BeforeEach
  void twoNodesAndADisk() {
    disk = new Disk.Csi(Disks.DRIVER, disks.named("disk"));
    a = node("a");
    b = node("b");
    controllers = disks.run("persistentvolume-binder", "attachdetach");
    disks.bind("data", disks.volume("disk"));
  }

  @Test
  void aDiskMovesOnlyOnceAFreshReadShowsItUnmountedAndItsAttachmentIsGone() {
    cluster
        .network()
        .loseReply(Fault.first(1, request -> request.is("create", "volumeattachments")));
    mount("first", a);
    disks.awaitEvent("first", "SuccessfulAttachVolume");
    cluster.create(Disks.pod("second", b, "data"));
    disks.awaitEvent("second", "Multi-Attach error", "first");

    Fault fault = cluster.network().refuse(500, request -> request.is("get", "nodes"));
    cluster.delete(Kinds.POD, "first");
    use(a);
    Disks.awaitRetry(fault);
    awaitListed(a);
    cluster.network().stallWatches("nodes");
    use(a, disk.uniqueName());
    fault.end();
    awaitListed(a, disk.uniqueName());
    assertThat(cluster.network().writes()).noneMatch(request -> request.verb().equals("delete"));

    cluster.network().dropWatches("nodes");
    use(a);
    awaitDetaching(a);
    awaitListed(a);
    controllers.restart();
    cluster.create(Disks.pod("third", b, "data"));
    disks.awaitEvent("third", "Multi-Attach error");
    assertThat(cluster.find(ATTACHMENT, disk.attachmentName(b))).isEmpty();
    finishDetach(a);
    finishAttach(b);
    awaitListed(b, disk.uniqueName());
  }

  @Test
  void aDeletedAttachmentIsUnlistedAndMadeAgainAndADeadNodeLosesItAfterSixMinutes() {
    mount("first", a);
    cluster.delete(ATTACHMENT, disk.attachmentName(a));
    awaitListed(a);
    finishDetach(a);
    finishAttach(a);
    awaitListed(a, disk.uniqueName());

    cluster.set(
        Kinds.NODE, a, "status.conditions", List.of(Map.of("type", "Ready", "status", "Unknown")));
    cluster.delete(Kinds.POD, "first");
    await().until(controllers::metrics, text -> !text.contains("desired_state_of_world"));
    cluster.clock().advance(Duration.ofMinutes(6));

    awaitDetaching(a);
    disks.awaitEvent(a, "ForcedDetach", disk.uniqueName());
    assertThat(controllers.metrics())
        .contains(
            "attach_detach_controller_attachdetach_controller_forced_detaches{reason=\"timeout\"}"
                + " 1")
        .contains("operation_name=\"volume_attach\"", "actual_state_of_world");
  }

  @Test
  void inlineDisksAreAttachedOnPaperOrThroughTheirDriver() {
    disk = new Disk.Csi("ebs.csi.aws.com", "vol-1");
    disks.removeAfterwards(ATTACHMENT.type(), disk.attachmentName(a));
    var volumes =
        List.of(
            Map.of(
                "name",
                "ebs",
                "awsElasticBlockStore",
                Map.of("volumeID", "aws://eu-west-1a/vol-1", "fsType", "xfs")),
            Map.of("name", "san", "fc", Map.of("wwids", List.of("36a"))));
    cluster.create(Disks.pod("first", a).with("spec.volumes", volumes));

    PersistentVolumeSpec spec = finishAttach(a).getSpec().getSource().getInlineVolumeSpec();

    assertThat(spec.getPersistentVolumeSource().getCsi().getFsType()).isEqualTo("xfs");
    awaitListed(a, disk.uniqueName(), "kubernetes.io/fc/[36a]");
    cluster.delete(Kinds.POD, "first");
    awaitDetaching(a);
    awaitListed(a);
  }

  private String node(String suffix) {
    String name = disks.named(suffix);
    disks.add(
        Manifest.of(Kinds.NODE.type(), name)
            .annotated("volumes.kubernetes.io/controller-managed-attach-detach", "true")
            .with("status.conditions", List.of(Map.of("type", "Ready", "status", "True"))));
    disks.removeAfterwards(ATTACHMENT.type(), disk.attachmentName(name));
    return name;
  }

  private void mount(String pod, String node) {
    cluster.create(Disks.pod(pod, node, "data"));
    use(node, disk.uniqueName());
    finishAttach(node);
    awaitListed(node, disk.uniqueName());
  }

  private void use(String node, String... names) {
    cluster.set(Kinds.NODE, node, "status.volumesInUse", List.of(names));
  }

  private VolumeAttachment finishAttach(String node) {
    String name = disk.attachmentName(node);
    cluster.await(ATTACHMENT, name, it -> !it.getMetadata().hasDeletionTimestamp());
    cluster.set(ATTACHMENT, name, "metadata.finalizers", List.of("external-attacher/test"));
    return cluster.set(ATTACHMENT, name, "status.attached", true);
  }

  private void awaitDetaching(String node) {
    cluster.await(
        ATTACHMENT, disk.attachmentName(node), it -> it.getMetadata().hasDeletionTimestamp());
  }

  private void finishDetach(String node) {
    cluster.set(ATTACHMENT, disk.attachmentName(node), "metadata.finalizers", List.of());
  }

  private void awaitListed(String node, String... names) {
    cluster.await(
        Kinds.NODE,
        node,
        it ->
            it.getStatus().getVolumesAttachedList().stream()
                .map(V1.AttachedVolume::getName)
                .toList()
                .equals(List.of(names)));
  }
}
