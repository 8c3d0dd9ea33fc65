package dev.ballast.storage.binder;

import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import javax.inject.Inject;

/** Writes claims and volumes, each only if it changed, and only over the version that was read. */
final class BindingWriter {
  private final Writer writer;

  @Inject
  BindingWriter(Writer writer) {
    this.writer = writer;
  }

  /** The four writes, in the order in which any manager can finish them. */
  void bind(PersistentVolumeClaim claim, PersistentVolume volume) {
    PersistentVolume locked =
        update(Kinds.VOLUME, volume, BindingEdits.withClaimRef(volume, claim));
    setPhase(locked, BindingEdits.BOUND, "");
    PersistentVolumeClaim named =
        update(
            Kinds.CLAIM, claim, BindingEdits.withVolumeName(claim, volume.getMetadata().getName()));
    writer.updateStatus(Kinds.CLAIM, named, BindingEdits.bound(named, locked), Pace.NOW);
  }

  <T> T update(Kind<T> kind, T current, T next) {
    return next.equals(current) ? current : writer.update(kind, next);
  }

  PersistentVolume setPhase(PersistentVolume volume, String phase, String message) {
    return writer.updateStatus(
        Kinds.VOLUME, volume, BindingEdits.inPhase(volume, phase, message), Pace.NOW);
  }

  void setUnbound(PersistentVolumeClaim claim, String phase) {
    writer.updateStatus(Kinds.CLAIM, claim, BindingEdits.unbound(claim, phase), Pace.NOW);
  }
}
