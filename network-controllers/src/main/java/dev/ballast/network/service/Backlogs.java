package dev.ballast.network.service;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.SelectorIndex;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Enters each change of a pod in the {@link Backlog} of every Service that selects it.
 *
 * <p>No change is passed over for seeming to alter nothing. Changes that pile up are heard as one,
 * so a pod that flips there and back looks unchanged, although a sync may have read it in between.
 */
public final class Backlogs {
  private final SelectorIndex selectors = new SelectorIndex();
  private final Map<Key, Backlog> backlogs = new ConcurrentHashMap<>();
  private final WorkQueue queue;
  private final Duration batchPeriod;

  public Backlogs(Cache<Backend> pods, WorkQueue queue, Duration batchPeriod) {
    this.queue = queue;
    this.batchPeriod = batchPeriod.isNegative() ? Duration.ZERO : batchPeriod;
    pods.onChange(this::changed);
  }

  /** The Service's backlog. Ask for it before reading pods, so that no change is missed. */
  public Backlog of(ServiceView service) {
    Metadata metadata = service.metadata();
    Backlog backlog = backlogs.get(metadata.key());
    if (backlog == null || !backlog.isOf(metadata)) {
      backlog = new Backlog(metadata);
      backlogs.put(metadata.key(), backlog);
    }
    selectors.put(metadata.key(), service.selector());
    backlog.sees(metadata);
    return backlog;
  }

  public void forget(Key service) {
    selectors.remove(service);
    backlogs.remove(service);
  }

  /** Whether no Service has been synced yet, so that no change can be news to one. */
  public boolean isEmpty() {
    return backlogs.isEmpty();
  }

  /** Has every pod of a Service looked at, within {@code wait}. */
  public void invalidate(Key service, Duration wait) {
    Backlog backlog = backlogs.get(service);
    if (backlog != null) {
      backlog.invalidate();
      queue.fold(service, wait);
    }
  }

  /** Has a pod looked at again, because something that its endpoint rests on has changed. */
  public void touch(Backend pod) {
    selecting(pod).forEach(service -> enter(service, pod, true, null));
  }

  private void changed(Change<Backend> change) {
    if (backlogs.isEmpty()) {
      return;
    }
    Backend before = change.before();
    Backend pod = change.latest();
    boolean urgent = before != null && before.mayStopServingAs(change.after());
    boolean flipped = pod.readySince() > (before == null ? 0 : before.readySince());
    Instant transition = flipped ? Instant.ofEpochSecond(pod.readySince()) : null;
    Set<Key> services = new HashSet<>(selecting(pod));
    if (before != null && !before.metadata().labels().equals(pod.metadata().labels())) {
      services.addAll(selecting(before));
    }
    services.forEach(service -> enter(service, pod, urgent, transition));
  }

  private Set<Key> selecting(Backend pod) {
    return selectors.selecting(pod.metadata().namespace(), pod.metadata().labels());
  }

  private void enter(Key service, Backend pod, boolean urgent, @Nullable Instant transition) {
    Backlog backlog = backlogs.get(service);
    if (backlog != null) {
      backlog.add(pod.metadata().name(), urgent, transition);
      queue.fold(service, batchPeriod);
    }
  }
}
