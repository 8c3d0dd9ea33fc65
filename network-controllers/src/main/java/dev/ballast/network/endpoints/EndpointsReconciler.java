package dev.ballast.network.endpoints;

import dev.ballast.api.Events;
import dev.ballast.api.Flags;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.Backlogs;
import dev.ballast.network.service.Batch;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.network.service.Refusals;
import dev.ballast.network.service.ServiceView;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;

/**
 * Syncs one Service's Endpoints. As upstream, an edit stands until the Service or a pod changes.
 */
final class EndpointsReconciler implements Reconciler<Key> {
  /** A smaller roster is quick to make again, and not worth its memory. */
  private static final int KEPT_FROM = 200;

  private final Cache<ServiceView> services;
  private final Cache<Backend> pods;
  private final Cache<V1.Endpoints> endpoints;
  private final Backlogs backlogs;
  private final Leftovers leftovers;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;
  private final Map<Key, Roster> rosters = new ConcurrentHashMap<>();

  /** Where a write got no answer, and so may show only after the next sync has passed. */
  private final Set<Key> inDoubt = ConcurrentHashMap.newKeySet();

  @Inject
  EndpointsReconciler(
      Caches caches,
      WorkQueue queue,
      Writer writer,
      Events events,
      Flags flags,
      InstantSource clock,
      Leftovers leftovers) {
    services = caches.of(ServiceView.KIND);
    pods = caches.of(Backend.KIND);
    endpoints = caches.of(EndpointsKind.WHOLE);
    backlogs = new Backlogs(pods, queue, flags.get(LegacyEndpoints.BATCH_PERIOD));
    this.leftovers = leftovers;
    this.writer = writer;
    this.events = events;
    this.clock = clock;
    caches
        .of(EndpointsKind.METADATA)
        .onChange(change -> {
          Key key = change.latest().key();
          if (change.after() == null || inDoubt.contains(key)) {
            backlogs.invalidate(key, Duration.ZERO);
          }
        });
  }

  @Override
  public Result reconcile(Key key) {
    if (key.equals(Leftovers.SWEEP)) {
      leftovers.sweep();
      return Result.done();
    }
    Optional<ServiceView> service = services.get(key);
    service.ifPresentOrElse(_ -> leftovers.spare(key), () -> leftovers.remove(key));
    if (service.filter(ServiceView::followsPods).isEmpty()) {
      backlogs.forget(key);
      rosters.remove(key);
      inDoubt.remove(key);
      return Result.done();
    }
    return backlogs.of(service.get()).drain(clock, batch -> sync(service.get(), batch));
  }

  private OptionalInt sync(ServiceView service, Batch batch) {
    Optional<V1.Endpoints> current = endpoints.get(service.metadata().key());
    Optional<V1.Endpoints> next =
        DesiredObject.next(
            service,
            roster(service, batch),
            current.orElse(V1.Endpoints.getDefaultInstance()),
            batch.trigger());
    if (next.isEmpty()) {
      return OptionalInt.empty();
    }
    send(service, next.get(), current.isEmpty());
    return OptionalInt.of(
        next.get().getSubsetsList().stream()
            .mapToInt(V1.EndpointSubset::getAddressesCount)
            .max()
            .orElse(0));
  }

  private Roster roster(ServiceView service, Batch batch) {
    Key key = service.metadata().key();
    Roster kept = rosters.remove(key);
    Roster roster = kept == null || batch.whole() ? new Roster() : kept;
    batch.pods().forEach(roster::remove);
    (kept == null ? batch.widened() : batch)
        .selected(service, pods)
        .forEach(pod -> roster.add(service, pod));
    if (roster.size() >= KEPT_FROM) {
      rosters.put(key, roster);
    }
    return roster;
  }

  private void send(ServiceView service, V1.Endpoints next, boolean create) {
    Key key = service.metadata().key();
    try {
      if (create) {
        writer.create(EndpointsKind.WHOLE, next);
      } else {
        writer.update(EndpointsKind.WHOLE, next);
      }
      inDoubt.remove(key);
    } catch (ApiException e) {
      if (Refusals.isNamespaceGoing(e)) {
        return;
      }
      if (e.isTransient()) {
        inDoubt.add(key);
      }
      if (!Refusals.isStale(e)) {
        String reason = create ? "FailedToCreateEndpoint" : "FailedToUpdateEndpoint";
        events.warning(
            ServiceView.KIND, service, reason, "Cannot write its Endpoints: " + e.getMessage());
      }
      throw e;
    }
  }
}
