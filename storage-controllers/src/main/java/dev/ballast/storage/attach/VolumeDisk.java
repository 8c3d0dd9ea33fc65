package dev.ballast.storage.attach;

import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.disk.DiskSource;
import dev.ballast.storage.disk.DiskSources;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1.PersistentVolume;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolume's disk and claim.
 *
 * @param source null if it has nothing to attach
 */
record VolumeDisk(Metadata metadata, Key claim, String claimUid, @Nullable DiskSource source)
    implements Described {
  static final Kind<VolumeDisk> KIND = Kinds.VOLUME.projectedWith(VolumeDisk::of);
  static final Index<VolumeDisk> BY_DISK =
      volume -> volume.source == null ? List.of() : List.of(volume.source.disk().uniqueName());

  static VolumeDisk of(Metadata metadata, PersistentVolume volume) {
    ObjectReference claim = volume.getSpec().getClaimRef();
    return new VolumeDisk(
        metadata,
        new Key(claim.getNamespace(), claim.getName()),
        claim.getUid(),
        DiskSources.of(volume).orElse(null));
  }
}
