package dev.ballast.network.endpointslice;

import dev.ballast.api.Metrics;
import dev.ballast.api.object.Key;
import dev.ballast.network.slices.RunningTotal;
import dev.ballast.network.slices.SlicePlan.Tally;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.function.ToIntFunction;
import javax.inject.Inject;

/** The EndpointSlice controller's series, under upstream's names. */
final class SliceMetrics {
  static final String SUBSYSTEM = "endpoint_slice_controller";

  private final Map<Key, Tally> tallies = new ConcurrentHashMap<>();
  private final RunningTotal syncs;

  @Inject
  SliceMetrics(Metrics metrics) {
    syncs =
        new RunningTotal(metrics, SUBSYSTEM + "_syncs", "Syncs of a Service's slices", "result");
    metrics.gauge(
        SUBSYSTEM + "_endpoints_desired",
        "Endpoints that slices should hold",
        sum(Tally::endpoints));
    metrics.gauge(SUBSYSTEM + "_num_endpoint_slices", "EndpointSlices", sum(Tally::slices));
    metrics.gauge(
        SUBSYSTEM + "_desired_endpoint_slices",
        "EndpointSlices, if all were full",
        sum(Tally::fewestSlices));
  }

  private DoubleSupplier sum(ToIntFunction<Tally> figure) {
    return () -> tallies.values().stream().mapToInt(figure).sum();
  }

  void planned(Key service, Tally tally) {
    tallies.put(service, tally);
  }

  /** {@code result} is success, stale or error. */
  void synced(String result) {
    syncs.count(result);
  }

  void forget(Key service) {
    tallies.remove(service);
  }
}
