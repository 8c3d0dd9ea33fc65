package dev.ballast.storage.binder;

import dagger.BindsInstance;
import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Term;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.time.Duration;
import javax.inject.Singleton;

/** Declares the binder: one loop for claims, and one for volumes. */
public final class VolumeBinding {
  /** Its name in {@code --controllers}. */
  public static final String NAME = "persistentvolume-binder-controller";

  static final Flag<Boolean> DYNAMIC_PROVISIONING =
      Flag.toggle(
          "enable-dynamic-provisioning",
          true,
          "Whether a claim that no volume suits orders a new one.");

  @Singleton
  @Component(dependencies = Term.class)
  interface Wiring {
    ClaimReconciler claims();

    VolumeReconciler volumes();

    BinderTriggers triggers();

    @Component.Factory
    interface Factory {
      Wiring create(
          Term term,
          @BindsInstance Notices<PersistentVolumeClaim> claims,
          @BindsInstance Notices<PersistentVolume> volumes);
    }
  }

  private VolumeBinding() {}

  /** The declaration. A failure is retried no later than upstream's sweep would. */
  public static Controller<PersistentVolumeClaim> controller() {
    return Controller.of(NAME, Kinds.CLAIM)
        .alias("persistentvolume-binder")
        .account("persistent-volume-binder")
        .eventSource("persistentvolume-controller")
        .queueName("claims")
        .watches(Kinds.VOLUME)
        .watches(Offer.KIND)
        .watches(Kinds.STORAGE_CLASS)
        .watches(StoragePod.KIND)
        .may(Kinds.CLAIM, "get", "update")
        .may(Kinds.VOLUME, "get", "update")
        .mayOn(Kinds.CLAIM, "status", "update")
        .mayOn(Kinds.VOLUME, "status", "update")
        .rivalWrites(Kinds.VOLUME.type(), "status", "status", "phase")
        .flags(DYNAMIC_PROVISIONING)
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(20), Duration.ofSeconds(15)))
        .runs(term -> {
          Wiring wiring =
              DaggerVolumeBinding_Wiring.factory()
                  .create(
                      term, new Notices<>(Kinds.CLAIM, term), new Notices<>(Kinds.VOLUME, term));
          wiring.triggers().start(term.loops().of("volumes", Kinds.VOLUME, wiring.volumes()));
          return wiring.claims();
        });
  }
}
