package dev.ballast.storage.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.FakeWrites;
import dev.ballast.storage.Models;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Storage.CSIDriver;
import io.kubernetes.client.proto.V1Storage.VolumeAttachment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AttachDetachTest {
  private static final String TERMINATING =
      "metadata {deletionTimestamp {}} status {containerStatuses {state {running {}}}}";

  private final Site site = new Site(1);
  private final Disk disk = site.bind("data", Models.csi("one"));

  @BeforeEach
  void mountOnA() {
    site.run("first", "a", "data");
    site.use("a", List.of(disk));
    site.settle();
    assertThat(site.listing(disk)).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ready          | false | false | false
          not ready      | false | false | true
          not ready      | true  | false | false
          deleted        | false | false | true
          deleted        | true  | false | false
          out of service | true  | true  | true
          """)
  void aMountedDiskIsForcedOnlyByTheTaintOrSixMinutesAfterItsPodLeft(
      String fate, String disabled, boolean atOnce, boolean inTheEnd) {
    site.simulation.flags.put("disable-force-detach-on-timeout", disabled);
    site.simulation.restart();
    site.settle();
    befall(fate);
    site.pass(Duration.ofHours(1));
    assertThat(site.having(disk)).as("while it is wanted").containsExactly("a");

    site.stop("first");
    site.settle();
    site.pass(AttachRules.UNMOUNT_TIMEOUT.minusSeconds(1));
    assertThat(site.having(disk).isEmpty()).isEqualTo(atOnce);
    site.pass(Duration.ofSeconds(1));
    assertThat(site.having(disk).isEmpty()).isEqualTo(inTheEnd);
    assertThat(site.simulation.events)
        .filteredOn(it -> it.startsWith("ForcedDetach"))
        .hasSize(inTheEnd ? 1 : 0);
  }

  @Test
  void aStepOfTheMachinesClockDoesNotShortenTheSixMinutes() {
    befall("not ready");
    site.stop("first");
    site.settle();
    site.simulation.clockError = Duration.ofHours(1);
    site.pass(Duration.ofMinutes(1));
    befall("deleted");
    site.settle();
    assertThat(site.having(disk)).containsExactly("a");
  }

  @Test
  void theSixMinutesStartAgainWithEachLeader() {
    befall("not ready");
    site.stop("first");
    site.settle();
    site.pass(Duration.ofMinutes(5));
    site.simulation.restart();
    site.settle();
    site.pass(Duration.ofMinutes(5));
    assertThat(site.having(disk)).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeletedNodesDiskGoesAtOnceOnlyIfItIsKnownToBeUnmounted(boolean known) {
    site.use("a", List.of());
    befall("deleted");
    if (!known) {
      site.simulation.restart();
    }
    site.stop("first");
    site.settle();
    assertThat(site.having(disk).isEmpty()).isEqualTo(known);
  }

  @Test
  void aDiskOfANodeDeletedBeforeTheTermStillMovesAfterSixMinutes() {
    befall("deleted");
    site.stop("first");
    site.run("second", "b", "data");
    site.simulation.restart();
    site.settle();
    assertThat(site.having(disk)).containsExactly("a");

    site.pass(AttachRules.UNMOUNT_TIMEOUT);

    assertThat(site.having(disk)).containsExactly("b");
  }

  @Test
  void aTerminatingPodKeepsItsDiskOnADeadNodeAndItsSuccessorIsToldOfTheTaint() {
    site.run("first", "a", "data", TERMINATING);
    site.run("second", "b", "data");
    site.settle();
    assertThat(site.simulation.events)
        .last()
        .isEqualTo(
            "FailedAttachVolume: Multi-Attach error for volume \"data\" Volume is already used by"
                + " pod(s) first");
    befall("not ready");
    site.pass(Duration.ofMinutes(10));
    assertThat(site.having(disk)).containsExactly("a");
    assertThat(site.simulation.events)
        .last()
        .asString()
        .contains("Node a", NodeVolumes.OUT_OF_SERVICE);
  }

  @Test
  void podsOfOtherNamespacesAreOnlyCounted() {
    StoragePod stranger = Models.lean(Models.pod("secret", "a", "metadata {namespace: 'bank'}"));
    assertThat(
            MultiAttachError.describe(
                "data",
                Models.lean(Models.pod("mine", "b")),
                "a",
                AttachRules.Health.READY,
                List.of(stranger)))
        .endsWith("used by 1 pod(s) in different namespaces");
  }

  @ParameterizedTest
  @CsvSource({"true, b", "false, a"})
  void aLostAttachmentReturnsToATerminatingPodOnlyIfNoOtherWantsIt(boolean successor, String node) {
    site.run("first", "a", "data", TERMINATING);
    if (successor) {
      site.run("second", "b", "data");
    }
    site.settle();
    site.store.remove(Attachment.KIND, Key.of(((Disk.Csi) disk).attachmentName("a")));
    site.settle();
    assertThat(site.listing(disk)).containsExactly(node);
  }

  @Test
  void anAttachmentThatOutlivedItsVolumeStillOccupiesTheDisk() {
    site.stop("first");
    site.use("a", List.of());
    site.simulation.settle();
    site.store.remove(Kinds.VOLUME, Key.of("data"));
    site.bind("again", Models.csi("one"));
    site.run("second", "b", "again");
    site.simulation.settle();
    assertThat(site.having(disk)).containsExactly("a");
    site.settle();
    assertThat(site.having(disk)).containsExactly("b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCreateWithNoAnswerKeepsOtherNodesOutUntilItLandsOrCannotAnyMore(boolean lands) {
    Disk other = site.bind("other", Models.csi("two"));
    site.simulation.writes.faults = () -> FakeWrites.Fault.LATE;
    site.run("second", "b", "other");
    site.settle();
    site.simulation.writes.faults = () -> FakeWrites.Fault.NONE;
    site.stop("second");
    site.run("third", "c", "other");
    site.settle();
    assertThat(site.having(other)).isEmpty();

    if (lands) {
      site.simulation.writes.landLateWrites();
    }
    site.pass(lands ? Duration.ZERO : Occupancy.DOUBT);
    assertThat(site.having(other)).containsExactly("c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ReadWriteMany", "ReadOnlyMany"})
  void aSharedDiskGoesToEveryNode(String mode) {
    Disk shared = site.bind("shared", Models.csi("two"), "spec {accessModes: '" + mode + "'}");
    Site.NODES.forEach(node -> site.run("on-" + node, node, "shared"));
    site.settle();
    assertThat(site.listing(shared)).containsExactlyInAnyOrderElementsOf(Site.NODES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unmanaged node", "no attachRequired", "another claim", "finished pod"})
  void nothingIsAttachedFor(String reason) {
    Disk other =
        site.bind(
            "other",
            Models.source("csi {driver: 'nas' volumeHandle: 'two'}"),
            reason.equals("another claim") ? Models.claimRef("other", "earlier") : "");
    site.run(
        "second", "b", "other", reason.equals("finished pod") ? "status {phase: 'Failed'}" : "");
    if (reason.equals("unmanaged node")) {
      site.editNode("b", node -> node.getMetadataBuilder().clearAnnotations());
    } else if (reason.equals("no attachRequired")) {
      site.store.put(
          StorageKinds.CSI_DRIVER,
          Models.with(
              CSIDriver.getDefaultInstance(),
              Models.metadata("", "nas"),
              "spec {attachRequired: false}"));
    }
    site.settle();
    assertThat(site.having(other)).isEmpty();
  }

  @Test
  void whatOthersAttachedIsLeftAlone() {
    site.editNode(
        "a",
        node ->
            node.getStatusBuilder()
                .addVolumesAttachedBuilder()
                .setName("example.com/lvm/x")
                .setDevicePath("/dev/x"));
    site.store.put(
        StorageKinds.ATTACHMENT,
        Models.with(
            VolumeAttachment.getDefaultInstance(),
            Models.metadata("", "backup"),
            "spec {nodeName: 'a'}"));
    site.stop("first");
    site.use("a", List.of());
    site.settle();
    assertThat(site.store.of(NodeVolumes.KIND).get(Key.of("a")).orElseThrow().listed())
        .isEqualTo(Map.of("example.com/lvm/x", "/dev/x"));
    assertThat(site.store.of(Attachment.KIND).all())
        .extracting(it -> it.metadata().name())
        .containsExactly("backup");
  }

  @Test
  void onlyAnInstalledFlexDriverEarnsItsPodAWarning(@TempDir Path plugins) throws IOException {
    Files.createFile(Files.createDirectory(plugins.resolve("example.com~lvm")).resolve("lvm"));
    site.simulation.flags.put("flex-volume-plugin-dir", plugins.toString());
    site.simulation.restart();
    site.simulation.events.clear();
    for (String driver : List.of("lvm", "cifs")) {
      site.bind(driver, Models.source("flexVolume {driver: 'example.com/" + driver + "'}"));
      site.run(driver, "b", driver);
    }
    site.settle();
    assertThat(site.simulation.events)
        .singleElement()
        .asString()
        .contains("FailedAttachVolume", "no FlexVolume driver", "example.com/lvm");
  }

  @Test
  void aSilentDriverAndItsErrorsAreReportedToThePod() {
    var other = (Disk.Csi) site.bind("other", Models.csi("two"));
    site.run("second", "b", "other");
    site.simulation.settle();
    site.simulation.advance(Duration.ofMinutes(2));
    site.simulation.settle();
    assertThat(site.simulation.events)
        .last()
        .asString()
        .contains("timed out waiting for the external-attacher");
    site.store.edit(
        StorageKinds.ATTACHMENT,
        Key.of(other.attachmentName("b")),
        it -> Models.with(it, "status {attachError {message: 'no slot'}}"));
    site.simulation.settle();
    assertThat(site.simulation.events)
        .last()
        .isEqualTo("FailedAttachVolume: AttachVolume.Attach failed for volume \"other\" : no slot");
    assertThat(site.listing(other)).isEmpty();
  }

  private void befall(String fate) {
    switch (fate) {
      case "not ready" ->
          site.editNode(
              "a", node -> node.getStatusBuilder().getConditionsBuilder(0).setStatus("Unknown"));
      case "deleted" -> site.store.remove(Kinds.NODE, Key.of("a"));
      case "out of service" ->
          site.editNode(
              "a",
              node -> node.getSpecBuilder().addTaintsBuilder().setKey(NodeVolumes.OUT_OF_SERVICE));
      default -> {}
    }
    site.settle();
  }
}
