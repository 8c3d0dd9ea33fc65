package dev.ballast.storage.binder;

import static dev.ballast.storage.Models.annotation;
import static dev.ballast.storage.Models.claim;
import static dev.ballast.storage.Models.claimRef;
import static dev.ballast.storage.Models.source;
import static dev.ballast.storage.Models.volume;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.storage.shared.Notice;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.ObjectReference;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumeRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''       | disk  | Retain | MAKE_AVAILABLE
          data-uid | disk  | Delete | MARK_BOUND
          data-uid | ''    | Delete | AWAIT_CLAIM
          data-uid | other | Retain | UNBIND
          data-uid | other | Delete | RELEASE
          data-uid |       | Retain | RELEASE
          earlier  | disk  | Retain | RELEASE
          """)
  void aProvisionedVolumeFollowsItsClaim(
      String uid, String taken, String policy, VolumeRules.Step step) {
    var volume =
        volume("disk", "1Gi", claimRef("data", uid), reclaimed(policy, "disk.example.com"));
    var claim =
        Optional.ofNullable(taken)
            .map(it ->
                claim(
                    "data",
                    "1Gi",
                    "spec {volumeName: '" + it + "'}",
                    annotation(Annotations.BIND_COMPLETED, "yes")));
    assertThat(VolumeRules.next(volume, claim)).isEqualTo(step);
  }

  @Test
  void aVolumeThatNoProvisionerMadeIsNotReleasedForAClaimThatWentElsewhere() {
    var volume = volume("disk", "1Gi", claimRef("data", "data-uid"), reclaimed("Delete", null));
    assertThat(
            VolumeRules.next(
                volume, Optional.of(claim("data", "1Gi", "spec {volumeName: 'other'}"))))
        .isEqualTo(VolumeRules.Step.UNBIND);
  }

  @Test
  void unbindingKeepsAUsersReservation() {
    var reserved = volume("disk", "1Gi", claimRef("data", ""));
    var free = volume("disk", "1Gi");
    assertThat(BindingEdits.withoutClaim(BindingEdits.withClaimRef(free, claim("data", "1Gi"))))
        .isEqualTo(free);
    assertThat(
            BindingEdits.withoutClaim(BindingEdits.withClaimRef(reserved, claim("data", "1Gi")))
                .getSpec()
                .getClaimRef())
        .extracting(ObjectReference::getName, ObjectReference::getUid)
        .containsExactly("data", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Retain  | nfs {}                      |                         |                     | false
          Delete  | csi {}                      |                         |                     | false
          Delete  | nfs {}                      | example.com/nfs         |                     | false
          Delete  | hostPath {path: '/tmp/a'}   | rancher.io/local-path   |                     | false
          Delete  | awsElasticBlockStore {}     | kubernetes.io/aws-ebs   |                     | false
          Delete  | nfs {}                      |                         | VolumeFailedDelete  | false
          Delete  | hostPath {path: '/srv/a'}   |                         | VolumeFailedDelete  | false
          Delete  | hostPath {path: '/tmp/a'}   | kubernetes.io/host-path | VolumeFailedDelete  | true
          Recycle | nfs {}                      |                         | VolumeFailedRecycle | true
          """)
  void onlyAProvisionerReclaims(
      String policy, String source, String provisioner, String failure, boolean unsupported) {
    var volume =
        BindingEdits.migrated(
            volume("disk", "1Gi", source(source), reclaimed(policy, provisioner)));
    assertThat(VolumeRules.reclaimFailure(volume).map(Notice::reason))
        .isEqualTo(Optional.ofNullable(failure));
    assertThat(UnsupportedVolumes.of(volume).isPresent()).isEqualTo(unsupported);
  }

  @Test
  void aMigratedVolumeLosesOnlyTheInTreeFinalizer() {
    String finalizers =
        "metadata {finalizers: ['kubernetes.io/pv-controller',"
            + " 'external-provisioner.volume.kubernetes.io/finalizer']}";
    ObjectMeta meta =
        BindingEdits.migrated(
                volume("disk", "1Gi", finalizers, reclaimed("Delete", "kubernetes.io/cinder")))
            .getMetadata();
    assertThat(meta.getFinalizersList())
        .containsExactly("external-provisioner.volume.kubernetes.io/finalizer");
    assertThat(meta.getAnnotationsMap())
        .containsEntry(Annotations.MIGRATED_TO, "cinder.csi.openstack.org");
  }

  private static String reclaimed(String policy, String provisioner) {
    return "spec {persistentVolumeReclaimPolicy: '"
        + policy
        + "'} "
        + (provisioner == null ? "" : annotation(Annotations.PROVISIONED_BY, provisioner));
  }
}
