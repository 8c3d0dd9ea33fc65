package dev.ballast.network.mirroring;

import dev.ballast.api.Events;
import dev.ballast.api.Flags;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.network.service.Batch;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.network.service.Refusals;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Slice;
import dev.ballast.network.slices.SlicePacking;
import dev.ballast.network.slices.SliceWriter;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/** Keeps the mirrors of one Service's Endpoints, or deletes them when there should be none. */
final class MirrorReconciler implements Reconciler<Key> {
  private final Cache<ServiceView> services;
  private final Cache<V1.Endpoints> endpoints;
  private final Cache<Slice> mirrors;
  private final SliceWriter writer;
  private final Events events;
  private final int limit;

  @Inject
  MirrorReconciler(
      Caches caches, WorkQueue queue, Writer writer, Events events, Metrics metrics, Flags flags) {
    services = caches.of(ServiceView.KIND);
    endpoints = caches.of(EndpointsKind.WHOLE);
    mirrors = caches.of(Mirroring.MIRRORS);
    this.writer = new SliceWriter(writer, metrics, "endpoint_slice_mirroring_controller");
    this.events = events;
    limit = flags.get(Mirroring.LIMIT);
    Duration batchPeriod = flags.get(Mirroring.BATCH_PERIOD);
    caches
        .of(EndpointsKind.METADATA)
        .onChange(change -> {
          Key key = change.latest().key();
          if (isHandWritten(key)) {
            queue.fold(key, batchPeriod);
          }
        });
  }

  private boolean isHandWritten(Key key) {
    return services.get(key).filter(service -> !service.hasSelector()).isPresent();
  }

  @Override
  public Result reconcile(Key key) {
    List<Slice> existing = Slice.of(key, mirrors);
    Optional<V1.Endpoints> source = isHandWritten(key) ? endpoints.get(key) : Optional.empty();
    source
        .filter(Mirroring::mirrors)
        .ifPresentOrElse(
            it -> mirror(it, existing), () -> existing.forEach(it -> writer.delete(it.metadata())));
    return Result.done();
  }

  private void mirror(V1.Endpoints source, List<Slice> existing) {
    Mirror mirror = Mirror.of(source, limit);
    if (mirror.skipped() > 0) {
      events.warning(
          EndpointsKind.WHOLE,
          source,
          "TooManyAddressesToMirror",
          "%d addresses are not mirrored, because only %d of a subset are"
              .formatted(mirror.skipped(), limit));
    }
    try {
      writer.send(SlicePacking.plan(mirror.template(), existing, Batch.WHOLE, mirror.byGroup()));
    } catch (ApiException e) {
      if (Refusals.isNamespaceGoing(e)) {
        return;
      }
      if (!Refusals.isStale(e)) {
        events.warning(
            EndpointsKind.WHOLE,
            source,
            "FailedToUpdateEndpointSlices",
            "Cannot mirror it: " + e.getMessage());
      }
      throw e;
    }
  }
}
