package dev.ballast.network.endpointslice;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.Flag;
import dev.ballast.api.Term;
import dev.ballast.api.object.Kind;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Slice;
import dev.ballast.network.slices.SliceTemplate;
import java.time.Duration;

/** Declares the EndpointSlice controller. */
public final class EndpointSlices {
  /** The stock manager's own value. With any other, each manager would make a second set. */
  public static final String MANAGER = "endpointslice-controller.k8s.io";

  public static final FeatureGate PREFER_SAME =
      FeatureGate.beta("PreferSameTrafficDistribution", true);

  static final Kind<Slice> SLICES = Slice.managedBy(MANAGER);
  static final Flag<Integer> LIMIT =
      SliceTemplate.limitFlag(
          "max-endpoints-per-slice", 100, "The most endpoints in an EndpointSlice, up to 1000.");
  static final Flag<Duration> BATCH_PERIOD =
      Flag.duration(
          "endpointslice-updates-batch-period",
          "0s",
          "How long a pod's change waits before its EndpointSlices are written.");
  private static final Flag<Integer> WORKERS =
      Flag.integer(
          "concurrent-service-endpoint-syncs",
          5,
          "How many Services have their EndpointSlices synced at once.");

  @Component(dependencies = Term.class)
  interface Wiring {
    SliceReconciler reconciler();
  }

  private EndpointSlices() {}

  public static Controller<ServiceView> controller() {
    return Controller.of("endpointslice-controller", ServiceView.KIND)
        .alias("endpointslice")
        .queueName("endpoint_slice")
        .eventSource("endpoint-slice-controller")
        .watches(Backend.KIND)
        .watches(Site.KIND)
        .watches(SLICES, (change, _) -> Slice.servicesOf(change))
        .may(SLICES, "list", "create", "update", "delete")
        .mayOn(ServiceView.KIND, "finalizers", "update")
        .rivalWrites(SLICES.type(), "", "endpoints")
        .workers(WORKERS)
        .flags(LIMIT, BATCH_PERIOD, FeatureGate.FLAG)
        .runs(term -> DaggerEndpointSlices_Wiring.builder().term(term).build().reconciler());
  }
}
