package dev.ballast.network.endpointslice;

import dev.ballast.api.Flags;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.Backlog;
import dev.ballast.network.service.Backlogs;
import dev.ballast.network.service.Batch;
import dev.ballast.network.service.Refusals;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Slice;
import dev.ballast.network.slices.SlicePacking;
import dev.ballast.network.slices.SlicePlan;
import dev.ballast.network.slices.SliceTemplate;
import dev.ballast.network.slices.SliceWriter;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;

/**
 * Syncs one Service's slices. While they are as its last sync left them, only the pods that have
 * changed since are looked at.
 */
final class SliceReconciler implements Reconciler<ServiceView> {
  private final Cache<Backend> pods;
  private final Cache<Slice> slices;
  private final Backlogs backlogs;
  private final Topology topology;
  private final SliceWriter writer;
  private final SliceEvents events;
  private final SliceMetrics metrics;
  private final InstantSource clock;
  private final int limit;
  private final boolean preferSame;

  /** The resource versions of each Service's slices after its last sync. */
  private final Map<Key, Set<String>> left = new ConcurrentHashMap<>();

  @Inject
  SliceReconciler(
      Caches caches,
      WorkQueue queue,
      Writer writer,
      Metrics registry,
      Flags flags,
      InstantSource clock,
      SliceEvents events,
      SliceMetrics metrics) {
    pods = caches.of(Backend.KIND);
    slices = caches.of(EndpointSlices.SLICES);
    backlogs = new Backlogs(pods, queue, flags.get(EndpointSlices.BATCH_PERIOD));
    topology = new Topology(caches, backlogs);
    this.writer = new SliceWriter(writer, registry, SliceMetrics.SUBSYSTEM);
    this.events = events;
    this.metrics = metrics;
    this.clock = clock;
    limit = flags.get(EndpointSlices.LIMIT);
    preferSame = EndpointSlices.PREFER_SAME.isOn(flags);
  }

  @Override
  public Result reconcile(ServiceView service) {
    Key key = service.metadata().key();
    List<Slice> existing = Slice.of(key, slices);
    if (!service.followsPods()) {
      forget(key);
      if (!service.externalName() && existing.stream().anyMatch(slice -> slice.size() > 0)) {
        events.abandoned(service);
      }
      return Result.done();
    }
    Backlog backlog = backlogs.of(service);
    if (!areAsLeft(key, existing)) {
      backlog.invalidate();
    }
    // A zone's hints depend on how many endpoints every zone has.
    return backlog.drain(
        clock, batch -> sync(service, existing, service.balancesZones() ? batch.widened() : batch));
  }

  private boolean areAsLeft(Key service, List<Slice> existing) {
    Set<String> versions = left.getOrDefault(service, Set.of());
    return versions.size() == existing.size()
        && existing.stream().allMatch(slice -> versions.contains(slice.metadata().version()));
  }

  private OptionalInt sync(ServiceView service, List<Slice> existing, Batch batch) {
    Key key = service.metadata().key();
    var desired =
        DesiredEndpoints.of(service, batch.selected(service, pods), topology::zoneOf, preferSame);
    if (service.balancesZones()) {
      ZoneShares shares = topology.sharesFor(key);
      service
          .families()
          .forEach(it -> events.balanced(service, it, desired.balance(it, shares, existing)));
    } else if (topology.forget(key)) {
      events.unbalanced(service);
    }
    SlicePlan plan = SlicePacking.plan(template(service), existing, batch, desired.byGroup());
    metrics.planned(key, plan.tally());
    send(service, plan);
    // No back-off: it would delay the other pods, and the node's arrival wakes the Service.
    if (!desired.homeless().isEmpty()) {
      events.homeless(service, desired.homeless());
    }
    metrics.synced(desired.homeless().isEmpty() ? "success" : "error");
    return plan.writes() == 0 ? OptionalInt.empty() : OptionalInt.of(plan.tally().ready());
  }

  private SliceTemplate template(ServiceView service) {
    Metadata owner = service.metadata();
    var own = Map.of(Slice.SERVICE_NAME, owner.name(), Slice.MANAGED_BY, EndpointSlices.MANAGER);
    return new SliceTemplate(
        ServiceView.KIND.type(), owner, service.labelsWith(own), null, service.families(), limit);
  }

  private void send(ServiceView service, SlicePlan plan) {
    try {
      left.put(service.metadata().key(), writer.send(plan));
    } catch (ApiException e) {
      if (Refusals.isNamespaceGoing(e)) {
        return;
      }
      metrics.synced(Refusals.isStale(e) ? "stale" : "error");
      if (!Refusals.isStale(e)) {
        events.refused(service, e);
      }
      throw e;
    }
  }

  /** A deleted Service's slices are the garbage collector's. */
  @Override
  public void forget(Key service) {
    backlogs.forget(service);
    topology.forget(service);
    metrics.forget(service);
    left.remove(service);
  }
}
