package dev.ballast.storage.expand;

import dev.ballast.api.Controller;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.disk.MigratedPlugin;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.Sizes;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1.PersistentVolumeSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hands a claim that has grown to its driver's resizer, which does the work. */
public final class VolumeExpansion implements Reconciler<Key> {
  private static final String RESIZER = "volume.kubernetes.io/storage-resizer";
  private static final String EXPANDING = "ExternalExpanding";
  private static final String FAILED = "VolumeResizeFailed";

  private final Cache<PersistentVolumeClaim> claims;
  private final Cache<PersistentVolume> volumes;
  private final Writer writer;
  private final Notices<PersistentVolumeClaim> notices;

  private VolumeExpansion(Caches caches, Writer writer, Notices<PersistentVolumeClaim> notices) {
    this.claims = caches.of(Kinds.CLAIM);
    this.volumes = caches.of(Kinds.VOLUME);
    this.writer = writer;
    this.notices = notices;
  }

  /** The declaration. */
  public static Controller<Key> controller() {
    return Controller.keyed("persistentvolume-expander-controller")
        .alias("persistentvolume-expander")
        .account("expand-controller")
        .eventSource("volume_expand")
        .queueName("volume_expand")
        .watches(Kinds.CLAIM, (change, _) -> growing(Optional.ofNullable(change.after())))
        .watches(
            Kinds.VOLUME,
            (change, caches) -> {
              ObjectReference claim = change.latest().getSpec().getClaimRef();
              return growing(
                  caches.of(Kinds.CLAIM).get(new Key(claim.getNamespace(), claim.getName())));
            })
        .mayOn(Kinds.CLAIM, "status", "patch")
        .runs(term ->
            new VolumeExpansion(term.caches(), term.writer(), new Notices<>(Kinds.CLAIM, term)));
  }

  private static List<Key> growing(Optional<PersistentVolumeClaim> claim) {
    return claim.filter(Sizes::isGrowing).map(it -> Kinds.CLAIM.metadata(it).key()).stream()
        .toList();
  }

  @Override
  public Result reconcile(Key key) {
    return claims
        .get(key)
        .filter(Sizes::isGrowing)
        .flatMap(claim ->
            volumes
                .get(Key.of(claim.getSpec().getVolumeName()))
                .filter(volume ->
                    volume.getSpec().getClaimRef().getUid().equals(claim.getMetadata().getUid()))
                .map(volume -> handOver(key, claim, volume.getSpec().getPersistentVolumeSource())))
        .orElse(Result.done());
  }

  private Result handOver(Key key, PersistentVolumeClaim claim, PersistentVolumeSource source) {
    MigratedPlugin.of(source)
        .map(MigratedPlugin::driver)
        .filter(driver -> !driver.equals(claim.getMetadata().getAnnotationsOrDefault(RESIZER, "")))
        .ifPresent(driver -> {
          // The role may write a claim only through its status, which lets annotations pass.
          var metadata =
              Map.of(
                  "resourceVersion",
                  claim.getMetadata().getResourceVersion(),
                  "annotations",
                  Map.of(RESIZER, driver));
          notices.attempt(
              claim,
              FAILED,
              () ->
                  writer.patch(
                      Kinds.CLAIM, key, Patch.merge(Map.of("metadata", metadata)).on("status")));
        });
    return notices.tell(claim, notice(claim, source));
  }

  static Notice notice(PersistentVolumeClaim claim, PersistentVolumeSource source) {
    if (source.hasFlexVolume()) {
      return Notice.warning(
          FAILED, "Ballast runs no FlexVolume driver, so it cannot expand this volume");
    }
    String resizer =
        MigratedPlugin.of(source)
            .map(MigratedPlugin::driver)
            .or(() -> Optional.of(source.getCsi().getDriver()).filter(_ -> source.hasCsi()))
            .map(driver -> "the resizer of " + driver)
            .orElse("an external controller");
    String size = claim.getSpec().getResources().getRequestsOrThrow(Sizes.STORAGE).getString();
    return Notice.normal(
        EXPANDING, "Waiting for %s to expand this claim to %s".formatted(resizer, size));
  }
}
