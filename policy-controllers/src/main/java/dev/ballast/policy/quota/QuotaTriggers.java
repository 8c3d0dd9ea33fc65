package dev.ballast.policy.quota;

import dev.ballast.api.Loops;
import dev.ballast.api.Memory;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.policy.quota.ResourceMonitors.Monitor;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;

/** Tells quotas that their objects have changed, and keeps the monitors in step with the quotas. */
final class QuotaTriggers {
  private final Cache<V1.ResourceQuota> quotas;
  private final Memory<CountSchedule> schedules;
  private final WorkQueue queue;
  private final InstantSource clock;
  private final ResourceMonitors monitors;

  /** Its keys are a namespace and a resource, so a burst of changes wakes each quota once. */
  private final WorkQueue changes;

  QuotaTriggers(
      Caches caches,
      Memory<CountSchedule> schedules,
      WorkQueue queue,
      Loops loops,
      InstantSource clock) {
    this.quotas = caches.of(QuotaStatus.KIND);
    this.schedules = schedules;
    this.queue = queue;
    this.clock = clock;
    this.monitors = new ResourceMonitors(caches, this::changed);
    this.changes = loops.keyed("resource_quota_controller_resource_changes", this::wakeQuotas);
  }

  ResourceMonitors monitors() {
    return monitors;
  }

  /**
   * Whether a change may leave a quota's figure wrong. Admission has charged a new object already.
   */
  static boolean needsCount(Change<? extends Described> change) {
    Described before = change.before();
    Described after = change.after();
    if (after == null) {
      return true;
    }
    Charge.Usage usage = Charge.of(after).usage();
    // After a gap in the watch, a pod may have ended before it is first seen.
    return before == null
        ? usage.amounts().isEmpty() && !usage.scopes().isEmpty()
        : !usage.equals(Charge.of(before).usage());
  }

  private void changed(Monitor monitor, Change<? extends Described> change) {
    Described object = change.latest();
    boolean needsCount = needsCount(change);
    Instant until = Charge.of(object).until();
    if (!needsCount && until == null) {
      return;
    }
    var key = new Key(object.metadata().namespace(), monitor.kind().type().toString());
    if (needsCount) {
      changes.add(key);
    } else if (change.states().size() == 1
        || !Objects.equals(until, Charge.of(change.states().getFirst()).until())) {
      changes.addAfter(key, Duration.between(clock.instant(), until));
    }
  }

  private Result wakeQuotas(Key change) {
    monitors.all().stream()
        .filter(monitor -> monitor.kind().type().toString().equals(change.name()))
        .forEach(monitor -> wake(quotas.in(change.namespace()), monitor));
    return Result.done();
  }

  private void wake(List<V1.ResourceQuota> candidates, Monitor monitor) {
    candidates.stream()
        .filter(monitor::serves)
        .map(QuotaStatus.KIND::metadata)
        .forEach(quota -> {
          schedules.of(quota).objectsChanged();
          queue.add(quota.key());
        });
  }

  /** Ends the watches that no quota needs, and those of kinds that went or changed version. */
  void prune(Discovery discovery) {
    for (Monitor monitor : monitors.all()) {
      if (quotas.all().stream().noneMatch(monitor::serves) || isWithdrawn(monitor, discovery)) {
        monitors.release(monitor);
        // Whoever needs the kind after all opens it again.
        wake(quotas.all(), monitor);
      }
    }
  }

  private static boolean isWithdrawn(Monitor monitor, Discovery discovery) {
    return monitor.keys().stream()
        .filter(Evaluator::needsCatalog)
        .anyMatch(key -> {
          Catalog catalog = discovery.catalog();
          return !catalog.failed().contains(monitor.kind().type().apiVersion())
              && Evaluator.discovered(key, catalog)
                  .filter(it -> it.kind().equals(monitor.kind()))
                  .isEmpty();
        });
  }
}
