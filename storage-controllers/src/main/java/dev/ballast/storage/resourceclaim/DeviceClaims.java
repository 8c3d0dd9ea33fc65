package dev.ballast.storage.resourceclaim;

import dagger.BindsInstance;
import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.Term;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import javax.inject.Singleton;

/** Declares the ResourceClaim controller: one loop makes pods' claims, and one frees them. */
public final class DeviceClaims {
  /** While it is off, no claim is made from a template that asks for admin access. */
  public static final FeatureGate ADMIN_ACCESS = FeatureGate.beta("DRAAdminAccess", true);

  static final String NAME = "resourceclaim-controller";

  @Singleton
  @Component(dependencies = Term.class)
  interface Wiring {
    PodClaims pods();

    ReservationReconciler claims();

    DeviceTriggers triggers();

    @Component.Factory
    interface Factory {
      Wiring create(
          Term term,
          @BindsInstance Notices<StoragePod> pods,
          @BindsInstance Notices<ResourceClaim> claims);
    }
  }

  private DeviceClaims() {}

  /** The declaration. */
  public static Controller<Key> controller() {
    return Controller.keyed(NAME)
        .alias("resource-claim-controller")
        .account("resource-claim-controller")
        .eventSource("resource_claim")
        .queueName("resource_claim")
        .watches(StoragePod.KIND)
        .watches(StorageKinds.RESOURCE_CLAIM)
        .watches(StorageKinds.RESOURCE_CLAIM_TEMPLATE)
        .may(StorageKinds.RESOURCE_CLAIM, "create", "update", "delete")
        .mayOn(StorageKinds.RESOURCE_CLAIM, "status", "update")
        .may(Kinds.POD, "get")
        .mayOn(Kinds.POD, "status", "patch")
        .mayOn(Kinds.POD, "finalizers", "update")
        .rivalWrites(StorageKinds.RESOURCE_CLAIM.type(), "", "spec")
        .flags(FeatureGate.FLAG)
        .runs(term -> {
          Wiring wiring =
              DaggerDeviceClaims_Wiring.factory()
                  .create(
                      term,
                      new Notices<>(StoragePod.KIND, term),
                      new Notices<>(StorageKinds.RESOURCE_CLAIM, term));
          wiring
              .triggers()
              .start(
                  term.loops()
                      .of(
                          "resource_claim_reservations",
                          StorageKinds.RESOURCE_CLAIM,
                          wiring.claims()));
          return wiring.pods();
        });
  }
}
