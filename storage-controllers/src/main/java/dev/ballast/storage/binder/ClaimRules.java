package dev.ballast.storage.binder;

import dev.ballast.api.object.Metadata;
import dev.ballast.storage.binder.ClaimStep.Bind;
import dev.ballast.storage.binder.ClaimStep.Lose;
import dev.ballast.storage.binder.ClaimStep.Order;
import dev.ballast.storage.binder.ClaimStep.SetClass;
import dev.ballast.storage.binder.ClaimStep.Wait;
import dev.ballast.storage.disk.MigratedPlugin;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1Storage.StorageClass;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Decides a claim's next step. */
final class ClaimRules {
  static final String FAILED_BINDING = "FailedBinding";
  private static final String PROVISIONING_FAILED = "ProvisioningFailed";
  private static final List<String> DEFAULT_MARKS =
      List.of(
          "storageclass.kubernetes.io/is-default-class",
          "storageclass.beta.kubernetes.io/is-default-class");

  private ClaimRules() {}

  /** Whether a volume has yet to be found for it. */
  static boolean isSeeking(PersistentVolumeClaim claim) {
    return !Annotations.isBindCompleted(claim) && claim.getSpec().getVolumeName().isEmpty();
  }

  /** For a claim that is not seeking, given the volume that it names. */
  static ClaimStep withVolume(PersistentVolumeClaim claim, Optional<Offer> volume) {
    return Annotations.isBindCompleted(claim) ? completed(claim, volume) : named(claim, volume);
  }

  private static ClaimStep completed(PersistentVolumeClaim claim, Optional<Offer> volume) {
    String name = claim.getSpec().getVolumeName();
    if (volume.isEmpty()) {
      String what =
          name.isEmpty()
              ? "The claim no longer names its volume"
              : "Its volume " + name + " is gone";
      return new Lose(Notice.warning("ClaimLost", what + ", so its data is out of reach"));
    }
    Offer found = volume.get();
    return found.claim() == null || found.claimUid().equals(claim.getMetadata().getUid())
        ? new Bind(found)
        : new Lose(
            Notice.warning(
                "ClaimMisbound",
                "The claimRef of its volume " + name + " no longer has this claim's UID"));
  }

  private static ClaimStep named(PersistentVolumeClaim claim, Optional<Offer> volume) {
    String name = claim.getSpec().getVolumeName();
    if (volume.isEmpty()) {
      return new Wait(Notice.normal(FAILED_BINDING, "Its volume " + name + " does not exist yet"));
    }
    Offer found = volume.get();
    Demand demand = Demand.of(claim);
    if (found.claim() == null) {
      return found
          .mismatch(demand)
          .<ClaimStep>map(why ->
              new Wait(
                  Notice.warning("VolumeMismatch", "Cannot bind to volume " + name + ": " + why)))
          .orElse(new Bind(found));
    }
    String owner =
        demand.claim().equals(found.claim())
            ? "an earlier claim of this name. To reuse it, remove the uid from its claimRef"
            : "another claim";
    return found.names(demand)
        ? new Bind(found)
        : new Wait(Notice.warning(FAILED_BINDING, "Volume " + name + " belongs to " + owner));
  }

  /** Whether only the scheduler may choose a free volume for it. */
  static boolean waitsForConsumer(PersistentVolumeClaim claim, List<StorageClass> classes) {
    return classOf(claim, classes)
        .filter(it -> it.getVolumeBindingMode().equals("WaitForFirstConsumer"))
        .isPresent();
  }

  /** For a seeking claim that no volume suits, given the pods that mount it. */
  static ClaimStep withoutVolume(
      PersistentVolumeClaim claim,
      List<StorageClass> classes,
      Supplier<List<StoragePod>> pods,
      boolean provisioning) {
    ObjectMeta meta = claim.getMetadata();
    if (!claim.getSpec().hasStorageClassName()
        && !meta.containsAnnotations(Annotations.BETA_CLASS)) {
      Optional<String> fallback = defaultClass(classes);
      if (fallback.isPresent()) {
        return new SetClass(fallback.get());
      }
    }
    if (waitsForConsumer(claim, classes) && !meta.containsAnnotations(Annotations.SELECTED_NODE)) {
      return new Wait(awaitedConsumer(pods.get()));
    }
    String name = Annotations.classOf(claim);
    if (name.isEmpty() || !provisioning) {
      String why =
          name.isEmpty() ? "it has no storage class" : "--enable-dynamic-provisioning is false";
      return new Wait(Notice.normal(FAILED_BINDING, "No free volume suits this claim, and " + why));
    }
    return classOf(claim, classes)
        .map(it -> order(it.getProvisioner()))
        .orElseGet(() ->
            new Wait(
                Notice.warning(PROVISIONING_FAILED, "There is no StorageClass \"" + name + "\"")));
  }

  private static ClaimStep order(String provisioner) {
    if (!provisioner.startsWith(Annotations.IN_TREE)) {
      return new Order(provisioner);
    }
    return MigratedPlugin.named(provisioner)
        .<ClaimStep>map(plugin -> new Order(plugin.driver()))
        .orElseGet(() ->
            new Wait(
                Notice.warning(
                    PROVISIONING_FAILED,
                    "Nothing provisions volumes for %s. Create one by hand, or use the class of a CSI driver"
                        .formatted(provisioner))));
  }

  private static Notice awaitedConsumer(List<StoragePod> pods) {
    String unscheduled =
        Notice.names(
            pods.stream()
                .filter(pod -> pod.node().isEmpty() && !pod.isTerminated())
                .map(pod -> pod.metadata().name()));
    return unscheduled.isEmpty()
        ? Notice.normal("WaitForFirstConsumer", "Waiting for a pod that uses this claim")
        : Notice.normal("WaitForPodScheduled", "Waiting for the scheduler to place " + unscheduled);
  }

  private static Optional<StorageClass> classOf(
      PersistentVolumeClaim claim, List<StorageClass> classes) {
    String name = Annotations.classOf(claim);
    return classes.stream().filter(it -> it.getMetadata().getName().equals(name)).findFirst();
  }

  private static Optional<String> defaultClass(List<StorageClass> classes) {
    return classes.stream()
        .map(StorageClass::getMetadata)
        .filter(meta ->
            DEFAULT_MARKS.stream()
                .anyMatch(mark -> meta.getAnnotationsOrDefault(mark, "").equals("true")))
        .map(Metadata::of)
        .min(Comparator.comparing(Metadata::created).reversed().thenComparing(Metadata::name))
        .map(Metadata::name);
  }
}
