package dev.ballast.storage.protection;

import dev.ballast.api.Controller;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.shared.Finalizer;
import dev.ballast.storage.shared.Notices;
import io.kubernetes.client.proto.V1.PersistentVolume;

/** Keeps a deleted volume for as long as it is Bound. */
public final class VolumeProtection implements Reconciler<PersistentVolume> {
  private static final Finalizer FINALIZER = new Finalizer("kubernetes.io/pv-protection");

  private final Writer writer;
  private final Notices<PersistentVolume> notices;

  private VolumeProtection(Writer writer, Notices<PersistentVolume> notices) {
    this.writer = writer;
    this.notices = notices;
  }

  /** The declaration. */
  public static Controller<PersistentVolume> controller() {
    return Controller.of("persistentvolume-protection-controller", Kinds.VOLUME)
        .alias("pv-protection")
        .account("pv-protection-controller")
        .queueName("pvprotection")
        .may(Kinds.VOLUME, "update")
        .runs(term -> new VolumeProtection(term.writer(), new Notices<>(Kinds.VOLUME, term)));
  }

  @Override
  public Result reconcile(PersistentVolume volume) {
    return FINALIZER
        .guard(volume.getMetadata(), () -> volume.getStatus().getPhase().equals("Bound"))
        .map(next ->
            notices.attempt(
                volume,
                "FailedProtection",
                () -> writer.update(Kinds.VOLUME, volume.toBuilder().setMetadata(next).build())))
        .orElse(Result.done());
  }
}
