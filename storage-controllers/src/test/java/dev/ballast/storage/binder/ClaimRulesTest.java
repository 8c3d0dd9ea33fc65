package dev.ballast.storage.binder;

import static dev.ballast.storage.Models.annotation;
import static dev.ballast.storage.Models.claim;
import static dev.ballast.storage.Models.claimRef;
import static dev.ballast.storage.Models.lean;
import static dev.ballast.storage.Models.pod;
import static dev.ballast.storage.Models.volume;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kinds;
import dev.ballast.storage.Models;
import dev.ballast.storage.shared.Notice;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1Storage.StorageClass;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaimRulesTest {
  private static final List<StorageClass> CLASSES =
      List.of(
          storageClass("fast", "provisioner: 'disk.example.com'"),
          storageClass(
              "local", "provisioner: 'disk.example.com' volumeBindingMode: 'WaitForFirstConsumer'"),
          storageClass("gp2", "provisioner: 'kubernetes.io/aws-ebs'"),
          storageClass("host", "provisioner: 'kubernetes.io/host-path'"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1Gi        |                                              | true
          1073741824 |                                              | true
          2e9        |                                              | true
          1G         |                                              | false
          1Gi        | spec {accessModes: 'ReadWriteMany'}          | true
          1Gi        | spec {volumeMode: 'Block'}                   | false
          1Gi        | spec {storageClassName: 'fast'}              | false
          1Gi        | spec {volumeAttributesClassName: 'gold'}     | false
          1Gi        | spec {claimRef {name: 'other'}}              | false
          1Gi        | status {phase: 'Released'}                   | false
          1Gi        | metadata {deletionTimestamp {}}              | false
          1Gi        | metadata {labels {key: 'old' value: 'true'}} | false
          """)
  void aFreeVolumeMustSuitInEveryRespect(String size, String more, boolean suits) {
    var claim =
        claim(
            "data",
            "1Gi",
            "spec {selector {matchExpressions {key: 'old' operator: 'DoesNotExist'}}}");
    assertThat(offer(volume("disk", size, more)).isFreeFor(Demand.of(claim))).isEqualTo(suits);
  }

  @Test
  void fewerAccessModesCountForMoreThanSize() {
    Stream<PersistentVolume> volumes =
        Stream.of(
            volume("shared", "1Gi", "spec {accessModes: 'ReadWriteMany'}"),
            volume("large", "9Gi"),
            volume("small", "5Gi"));
    assertThat(volumes.map(ClaimRulesTest::offer).sorted(Offer.BEST_FIT).map(Offer::name))
        .containsExactly("small", "large", "shared");
  }

  @Test
  void aReservationOverrulesTheClassButNotTheSizeOrTheUid() {
    Demand demand = Demand.of(claim("data", "2Gi"));
    assertThat(
            offer(volume("v", "2Gi", claimRef("data", ""), "spec {storageClassName: 'fast'}"))
                .isReservedFor(demand))
        .isTrue();
    assertThat(offer(volume("v", "1Gi", claimRef("data", ""))).isReservedFor(demand)).isFalse();
    assertThat(offer(volume("v", "2Gi", claimRef("data", "earlier"))).isReservedFor(demand))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | 1Gi |       |          | Bind
          false | 1Mi |       |          | Wait VolumeMismatch
          false | 1Mi | data  |          | Bind
          false | 1Gi | data  | earlier  | Wait FailedBinding
          false | 1Gi | other |          | Wait FailedBinding
          false |     |       |          | Wait FailedBinding
          true  | 1Gi | data  | data-uid | Bind
          true  | 1Gi |       |          | Bind
          true  | 1Gi | data  | earlier  | Lose ClaimMisbound
          true  |     |       |          | Lose ClaimLost
          """)
  void aClaimThatNamesItsVolume(
      boolean completed, String size, String owner, String uid, String step) {
    var claim =
        claim(
            "data",
            "1Gi",
            "spec {volumeName: 'disk'}",
            completed ? annotation(Annotations.BIND_COMPLETED, "yes") : "");
    String reference = owner == null ? "" : claimRef(owner, Objects.toString(uid, ""));
    Optional<Offer> volume =
        Optional.ofNullable(size).map(it -> offer(volume("disk", it, reference)));
    assertThat(describe(ClaimRules.withVolume(claim, volume))).isEqualTo(step);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''      | false | true  | Wait FailedBinding
          fast    | false | true  | Order disk.example.com
          fast    | false | false | Wait FailedBinding
          gp2     | false | true  | Order ebs.csi.aws.com
          host    | false | true  | Wait ProvisioningFailed
          missing | false | true  | Wait ProvisioningFailed
          local   | false | true  | Wait WaitForFirstConsumer
          local   | true  | true  | Order disk.example.com
          """)
  void aClaimThatNoVolumeSuits(
      String storageClass, boolean selected, boolean provisioning, String step) {
    String node = selected ? annotation(Annotations.SELECTED_NODE, "a") : "";
    var bySpec = claim("data", "1Gi", node, "spec {storageClassName: '" + storageClass + "'}");
    var byAnnotation =
        claim(
            "data",
            "1Gi",
            node,
            "spec {storageClassName: 'gp2'}",
            annotation(Annotations.BETA_CLASS, storageClass));
    assertThat(List.of(bySpec, byAnnotation))
        .extracting(
            claim -> describe(ClaimRules.withoutVolume(claim, CLASSES, List::of, provisioning)))
        .containsOnly(step);
  }

  @Test
  void aClaimThatWaitsForTheSchedulerNamesItsPod() {
    var claim = claim("data", "1Gi", "spec {storageClassName: 'local'}");
    assertThat(ClaimRules.withoutVolume(claim, CLASSES, () -> List.of(lean(pod("web", ""))), true))
        .isEqualTo(
            new ClaimStep.Wait(
                Notice.normal("WaitForPodScheduled", "Waiting for the scheduler to place web")));
  }

  @Test
  void onlyAnUnsetClassGetsTheNewestDefault() {
    List<StorageClass> defaults =
        List.of(
            storageClass("old", annotation("storageclass.kubernetes.io/is-default-class", "true")),
            storageClass(
                "young",
                annotation("storageclass.beta.kubernetes.io/is-default-class", "true")
                    + " metadata {creationTimestamp {seconds: 9}}"));
    assertThat(ClaimRules.withoutVolume(claim("data", "1Gi"), defaults, List::of, true))
        .isEqualTo(new ClaimStep.SetClass("young"));
    assertThat(
            ClaimRules.withoutVolume(
                claim("data", "1Gi", "spec {storageClassName: ''}"), defaults, List::of, true))
        .isInstanceOf(ClaimStep.Wait.class);
  }

  @Test
  void aClaimTakesItsCapacityOnlyOnEnteringBound() {
    var bound =
        BindingEdits.bound(
            claim("data", "1Gi"),
            volume("disk", "5Gi", "spec {volumeAttributesClassName: 'gold'}"));
    assertThat(bound.getStatus().getCapacityOrThrow("storage").getString()).isEqualTo("5Gi");
    assertThat(bound.getStatus().getCurrentVolumeAttributesClassName()).isEqualTo("gold");
    assertThat(
            BindingEdits.bound(
                bound, volume("disk", "9Gi", "spec {volumeAttributesClassName: 'iron'}")))
        .isEqualTo(bound);
  }

  @ParameterizedTest
  @CsvSource({"2Gi, 2Gi", "nonsense, 5Gi"})
  void aResizeThatWasUnderWayKeepsTheOldCapacity(String annotated, String capacity) {
    var volume = volume("disk", "5Gi", annotation(Annotations.PRE_RESIZE_CAPACITY, annotated));
    assertThat(
            BindingEdits.bound(claim("data", "1Gi"), volume)
                .getStatus()
                .getCapacityOrThrow("storage")
                .getString())
        .isEqualTo(capacity);
  }

  private static StorageClass storageClass(String name, String more) {
    return Models.with(StorageClass.getDefaultInstance(), Models.metadata("", name), more);
  }

  private static Offer offer(PersistentVolume volume) {
    return Offer.of(Kinds.VOLUME.metadata(volume), volume);
  }

  private static String describe(ClaimStep step) {
    return switch (step) {
      case ClaimStep.Wait(Notice why) -> "Wait " + why.reason();
      case ClaimStep.Lose(Notice why) -> "Lose " + why.reason();
      case ClaimStep.Order(String provisioner) -> "Order " + provisioner;
      default -> step.getClass().getSimpleName();
    };
  }
}
