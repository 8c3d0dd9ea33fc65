package dev.ballast.network.endpoints;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.network.service.ServiceView;
import io.kubernetes.client.proto.V1;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;

/**
 * Deletes the Endpoints of Services that have gone. Lacking a Service proves nothing, since
 * hand-written Endpoints are often made first. So the Service must have been seen to go, or else
 * the object must carry this controller's label when the term begins.
 */
final class Leftovers {
  /** The key of the look that begins a term. It is no Service's, as it has no namespace. */
  static final Key SWEEP = Key.of("leftovers");

  private final Set<Key> bereft = ConcurrentHashMap.newKeySet();
  private final Cache<ServiceView> services;
  private final Cache<V1.Endpoints> endpoints;
  private final Cache<Metadata> names;
  private final WorkQueue queue;
  private final Writer writer;

  @Inject
  Leftovers(Caches caches, WorkQueue queue, Writer writer) {
    services = caches.of(ServiceView.KIND);
    endpoints = caches.of(EndpointsKind.WHOLE);
    names = caches.of(EndpointsKind.METADATA);
    this.queue = queue;
    this.writer = writer;
    services.onChange(change -> {
      if (change.after() == null) {
        condemn(change.latest().metadata().key());
      }
    });
    queue.add(SWEEP);
  }

  void sweep() {
    names.all().stream()
        .filter(it -> DesiredObject.MANAGER.equals(it.labels().get(DesiredObject.MANAGED_BY)))
        .map(Metadata::key)
        .filter(key -> services.get(key).isEmpty())
        .filter(key -> endpoints.get(key).filter(EndpointsKind::isLock).isEmpty())
        .forEach(this::condemn);
  }

  /** For a name that has no Service. */
  void remove(Key key) {
    if (bereft.contains(key)) {
      names.get(key).ifPresent(it -> writer.delete(EndpointsKind.TYPE, it, Deletion.BACKGROUND));
      bereft.remove(key);
    }
  }

  /** For a name that has one, perhaps again. */
  void spare(Key key) {
    // If it has gone meanwhile, the mark may be a new one.
    if (bereft.remove(key) && services.get(key).isEmpty()) {
      condemn(key);
    }
  }

  private void condemn(Key key) {
    bereft.add(key);
    queue.add(key);
  }
}
