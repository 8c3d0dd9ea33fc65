package dev.ballast.network.endpoints;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Permission;
import dev.ballast.api.Term;
import dev.ballast.api.object.Key;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.network.service.ServiceView;
import java.time.Duration;
import java.util.List;

/** Declares the Endpoints controller. */
public final class LegacyEndpoints {
  static final Flag<Duration> BATCH_PERIOD =
      Flag.duration(
          "endpoint-updates-batch-period",
          "0s",
          "How long a pod's change waits before its Endpoints are written.");
  private static final Flag<Integer> WORKERS =
      Flag.integer(
          "concurrent-endpoint-syncs", 5, "How many Services have their Endpoints synced at once.");

  @Component(dependencies = Term.class)
  interface Wiring {
    EndpointsReconciler reconciler();
  }

  private LegacyEndpoints() {}

  /** The declaration. Its keys are the names that a Service and its Endpoints share. */
  public static Controller<Key> controller() {
    return Controller.keyed("endpoints-controller")
        .alias("endpoint")
        .account("endpoint-controller")
        .eventSource("endpoint-controller")
        .queueName("endpoint")
        .watches(ServiceView.KIND, (change, _) -> List.of(change.latest().metadata().key()))
        .watches(Backend.KIND)
        .watches(EndpointsKind.WHOLE)
        .watches(EndpointsKind.METADATA)
        .may(EndpointsKind.WHOLE, "create", "update", "delete")
        .may(new Permission("", "endpoints/restricted", List.of("create")))
        .rivalWrites(EndpointsKind.TYPE, "", "subsets")
        .workers(WORKERS)
        .flags(BATCH_PERIOD)
        .runs(term -> DaggerLegacyEndpoints_Wiring.builder().term(term).build().reconciler());
  }
}
