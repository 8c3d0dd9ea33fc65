package dev.ballast.policy.quota;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Loops;
import dev.ballast.api.Memory;
import dev.ballast.api.Permission;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.queue.WorkQueue;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;

/** Declares the controller of ResourceQuotas. */
public final class QuotaController {
  private static final Flag<Integer> WORKERS =
      Flag.integer("concurrent-resource-quota-syncs", 5, "How many quotas are counted at once.");
  private static final Flag<Duration> SYNC_PERIOD =
      Flag.duration(
          "resource-quota-sync-period",
          "5m0s",
          "How often a quota is counted although nothing has changed. 0 means never.");
  private static final Duration DISCOVERY_PERIOD = Duration.ofSeconds(30);

  private QuotaController() {}

  /** The declaration. It names no other kind, because it follows whatever the quotas name. */
  public static Controller<V1.ResourceQuota> controller() {
    return Controller.of("resourcequota-controller", QuotaStatus.KIND)
        .alias("resourcequota")
        .queueName("resourcequota_primary")
        .may(new Permission("*", "*", List.of("list", "watch")))
        .mayOn(QuotaStatus.KIND, "status", "update")
        .flags(SYNC_PERIOD)
        .workers(WORKERS)
        .runs(QuotaController::wire);
  }

  private static Reconciler<V1.ResourceQuota> wire(Term term) {
    Duration period = term.flags().get(SYNC_PERIOD);
    Memory<CountSchedule> schedules =
        term.memory(QuotaStatus.KIND, () -> new CountSchedule(period));
    var triggers =
        new QuotaTriggers(term.caches(), schedules, term.queue(), term.loops(), term.clock());
    term.loops()
        .every("resourcequota_discovery", DISCOVERY_PERIOD, () -> triggers.prune(term.discovery()));
    prioritize(term.caches().of(QuotaStatus.KIND), term.queue(), term.loops());
    return new QuotaReconciler(
        schedules,
        term.memory(QuotaStatus.KIND, HashSet::new),
        new UsageCounter(triggers.monitors(), term.discovery(), term.reader()),
        term.writer(),
        term.events(),
        term.clock());
  }

  /** Admission waits for an incomplete quota, so that goes ahead of a new leader's scan. */
  private static void prioritize(Cache<V1.ResourceQuota> quotas, WorkQueue primary, Loops loops) {
    WorkQueue priority =
        loops.keyed(
            "resourcequota_priority",
            key -> {
              primary.add(key);
              return Result.done();
            });
    quotas.onChange(change -> {
      if (change.before() == null && QuotaStatus.isIncomplete(change.latest())) {
        priority.add(QuotaStatus.KIND.metadata(change.latest()).key());
      }
    });
  }
}
