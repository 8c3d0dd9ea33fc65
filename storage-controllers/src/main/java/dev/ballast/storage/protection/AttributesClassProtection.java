package dev.ballast.storage.protection;

import dev.ballast.api.Controller;
import dev.ballast.api.KeyMapper;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.shared.Finalizer;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StorageKinds;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1Storage.VolumeAttributesClass;
import java.util.List;
import java.util.stream.Stream;

/** Keeps a deleted VolumeAttributesClass for as long as a volume or a claim names it. */
public final class AttributesClassProtection implements Reconciler<VolumeAttributesClass> {
  /** Its name in {@code --controllers}. */
  public static final String NAME = "volumeattributesclass-protection-controller";

  static final Index<PersistentVolume> VOLUME_CLASSES =
      volume -> named(volume.getSpec().getVolumeAttributesClassName());
  static final Index<PersistentVolumeClaim> CLAIM_CLASSES =
      claim ->
          named(
              claim.getSpec().getVolumeAttributesClassName(),
              claim.getStatus().getCurrentVolumeAttributesClassName(),
              claim.getStatus().getModifyVolumeStatus().getTargetVolumeAttributesClassName());
  private static final Finalizer FINALIZER = new Finalizer("kubernetes.io/vac-protection");

  private final Cache<PersistentVolume> volumes;
  private final Cache<PersistentVolumeClaim> claims;
  private final Writer writer;
  private final Notices<VolumeAttributesClass> notices;

  private AttributesClassProtection(
      Caches caches, Writer writer, Notices<VolumeAttributesClass> notices) {
    this.volumes = caches.of(Kinds.VOLUME);
    this.claims = caches.of(Kinds.CLAIM);
    this.writer = writer;
    this.notices = notices;
  }

  /** The declaration. */
  public static Controller<VolumeAttributesClass> controller() {
    return Controller.of(NAME, StorageKinds.ATTRIBUTES_CLASS)
        .queueName("vacprotection")
        .watches(Kinds.VOLUME, namedBy(VOLUME_CLASSES))
        .watches(Kinds.CLAIM, namedBy(CLAIM_CLASSES))
        .may(StorageKinds.ATTRIBUTES_CLASS, "update")
        .runs(term ->
            new AttributesClassProtection(
                term.caches(), term.writer(), new Notices<>(StorageKinds.ATTRIBUTES_CLASS, term)));
  }

  private static List<String> named(String... names) {
    return Stream.of(names).filter(name -> !name.isEmpty()).distinct().toList();
  }

  private static <T> KeyMapper<T> namedBy(Index<T> classes) {
    return (change, _) ->
        change.states().stream()
            .flatMap(it -> classes.valuesOf(it).stream())
            .distinct()
            .map(Key::of)
            .toList();
  }

  @Override
  public Result reconcile(VolumeAttributesClass attributes) {
    String name = attributes.getMetadata().getName();
    return FINALIZER
        .guard(
            attributes.getMetadata(),
            () ->
                !volumes.by(VOLUME_CLASSES, name).isEmpty()
                    || !claims.by(CLAIM_CLASSES, name).isEmpty())
        .map(next -> attributes.toBuilder().setMetadata(next).build())
        .map(next ->
            notices.attempt(
                attributes,
                "FailedProtection",
                () -> writer.update(StorageKinds.ATTRIBUTES_CLASS, next)))
        .orElse(Result.done());
  }
}
