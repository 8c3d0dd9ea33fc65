package dev.ballast.storage.binder;

import dev.ballast.api.Metrics;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Kinds;
import dev.ballast.storage.shared.CountGauge;
import java.util.List;
import java.util.function.DoubleConsumer;
import javax.inject.Inject;
import javax.inject.Singleton;

/** The binder's series, under upstream's names. */
@Singleton
final class BinderMetrics {
  private final DoubleConsumer defaulted;
  private final DoubleConsumer defaultingFailed;

  @Inject
  BinderMetrics(Metrics metrics, Caches caches) {
    defaulted =
        metrics.counter(
            "retroactive_storageclass_total", "Attempts to give a claim a later default class.");
    defaultingFailed =
        metrics.counter("retroactive_storageclass_errors_total", "Such attempts that failed.");
    for (boolean bound : List.of(true, false)) {
      String state = bound ? "bound" : "unbound";
      new CountGauge(
              metrics,
              "pv_collector_" + state + "_pv_count",
              "Volumes that are " + state + ".",
              "storage_class")
          .follow(
              caches.of(Offer.KIND),
              volume -> volume.phase().equals(BindingEdits.BOUND) == bound,
              volume -> List.of(volume.storageClass()));
      new CountGauge(
              metrics,
              "pv_collector_" + state + "_pvc_count",
              "Claims that are " + state + ".",
              "namespace",
              "storage_class",
              "volume_attributes_class")
          .follow(
              caches.of(Kinds.CLAIM),
              claim -> claim.getStatus().getPhase().equals(BindingEdits.BOUND) == bound,
              claim ->
                  List.of(
                      claim.getMetadata().getNamespace(),
                      Annotations.classOf(claim),
                      claim.getSpec().getVolumeAttributesClassName()));
    }
  }

  void countDefaulting(Runnable write) {
    defaulted.accept(1);
    try {
      write.run();
    } catch (ApiException e) {
      defaultingFailed.accept(1);
      throw e;
    }
  }
}
