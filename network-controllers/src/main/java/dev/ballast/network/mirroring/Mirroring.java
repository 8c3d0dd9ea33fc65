package dev.ballast.network.mirroring;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Term;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Slice;
import dev.ballast.network.slices.SliceTemplate;
import io.kubernetes.client.proto.V1;
import java.time.Duration;

/** Declares the EndpointSlice mirroring controller. */
public final class Mirroring {
  /** The stock manager's own value. */
  public static final String MANAGER = "endpointslicemirroring-controller.k8s.io";

  static final Kind<Slice> MIRRORS = Slice.managedBy(MANAGER);
  static final Flag<Integer> LIMIT =
      SliceTemplate.limitFlag(
          "mirroring-max-endpoints-per-subset",
          1000,
          "The most addresses of one subset that are mirrored, up to 1000.");
  static final Flag<Duration> BATCH_PERIOD =
      Flag.duration(
          "mirroring-endpointslice-updates-batch-period",
          "0s",
          "How long a change to Endpoints waits before it is mirrored.");
  private static final Flag<Integer> WORKERS =
      Flag.integer(
          "mirroring-concurrent-service-endpoint-syncs",
          5,
          "How many Endpoints are mirrored at once.");

  @Component(dependencies = Term.class)
  interface Wiring {
    MirrorReconciler reconciler();
  }

  private Mirroring() {}

  /** The declaration. Its keys are the names that a Service and its Endpoints share. */
  public static Controller<Key> controller() {
    return Controller.keyed("endpointslice-mirroring-controller")
        .alias("endpointslicemirroring")
        .account("endpointslicemirroring-controller")
        .queueName("endpoint_slice_mirroring")
        .eventSource("endpoint-slice-mirroring-controller")
        .watches(
            ServiceView.KIND,
            (change, _) ->
                change.states().stream()
                    .filter(it -> !it.hasSelector())
                    .map(it -> it.metadata().key())
                    .toList())
        .watches(MIRRORS, (change, _) -> Slice.servicesOf(change))
        .watches(EndpointsKind.WHOLE)
        .watches(EndpointsKind.METADATA)
        .may(MIRRORS, "list", "create", "update", "delete")
        .mayOn(EndpointsKind.WHOLE, "finalizers", "update")
        .rivalWrites(MIRRORS.type(), "", "endpoints")
        .workers(WORKERS)
        .flags(LIMIT, BATCH_PERIOD)
        .runs(term -> DaggerMirroring_Wiring.builder().term(term).build().reconciler());
  }

  /** Whether these Endpoints are mirrored, given a Service of their name that has no selector. */
  public static boolean mirrors(V1.Endpoints source) {
    return !EndpointsKind.isLock(source)
        && !source
            .getMetadata()
            .getLabelsOrDefault("endpointslice.kubernetes.io/skip-mirror", "")
            .equals("true");
  }
}
