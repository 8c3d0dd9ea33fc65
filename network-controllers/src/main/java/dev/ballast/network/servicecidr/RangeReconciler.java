package dev.ballast.network.servicecidr;

import dev.ballast.api.Events;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import dev.ballast.network.service.Refusals;
import dev.ballast.network.servicecidr.ServiceRange.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.inject.Inject;

/** Protects a ServiceCIDR, reports on it, and lets a deleted one go when no address needs it. */
final class RangeReconciler implements Reconciler<ServiceRange> {
  /** Time for every API server to stop allocating from a deleted range. */
  private static final Duration DELETION_GRACE = Duration.ofSeconds(10);

  private final Cache<ServiceRange> ranges;
  private final Cache<Metadata> addresses;
  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;

  @Inject
  RangeReconciler(Caches caches, Reader reader, Writer writer, Events events, InstantSource clock) {
    ranges = caches.of(ServiceCidrs.RANGES);
    addresses = caches.of(ServiceCidrs.ADDRESSES);
    this.reader = reader;
    this.writer = writer;
    this.events = events;
    this.clock = clock;
  }

  @Override
  public Result reconcile(ServiceRange range) {
    try {
      Instant deleted = range.metadata().deleted();
      if (deleted != null) {
        return range.isProtected() ? release(range, deleted.plus(DELETION_GRACE)) : Result.done();
      }
      if (!range.isProtected()) {
        setFinalizers(
            range,
            Stream.concat(
                range.metadata().finalizers().stream(), Stream.of(ServiceRange.FINALIZER)));
      }
      report(range, Readiness.READY);
      return Result.done();
    } catch (ApiException e) {
      if (!Refusals.isStale(e)) {
        events.warning(
            ServiceCidrs.RANGES,
            range,
            "KubernetesServiceCIDRError",
            "Cannot update it: " + e.getMessage());
      }
      throw e;
    }
  }

  private Result release(ServiceRange range, Instant earliest) {
    if (!range.heldBy(addresses.all(), ranges.all()).isEmpty()) {
      report(range, Readiness.HELD);
      return Result.done();
    }
    if (clock.instant().isBefore(earliest)) {
      return Result.againAt(earliest);
    }
    // There is no way back, and a watch may be late.
    if (!range
        .heldBy(reader.list(ServiceCidrs.ADDRESSES, ""), reader.list(ServiceCidrs.RANGES, ""))
        .isEmpty()) {
      report(range, Readiness.HELD);
      return Result.retry();
    }
    setFinalizers(
        range,
        range.metadata().finalizers().stream().filter(it -> !it.equals(ServiceRange.FINALIZER)));
    return Result.done();
  }

  private void setFinalizers(ServiceRange range, Stream<String> finalizers) {
    var metadata =
        Map.of("resourceVersion", range.metadata().version(), "finalizers", finalizers.toList());
    writer.patch(
        ServiceCidrs.RANGES, range.metadata().key(), Patch.merge(Map.of("metadata", metadata)));
  }

  private void report(ServiceRange range, Readiness ready) {
    if (!range.ready().equals(ready)) {
      Json condition =
          Json.of(ready).with("type", "Ready").with("lastTransitionTime", clock.instant());
      var status =
          Patch.apply(Map.of("status", Map.of("conditions", List.of(condition)))).on("status");
      writer
          .as("service-cidr-controller")
          .patch(ServiceCidrs.RANGES, range.metadata().key(), status);
    }
  }
}
