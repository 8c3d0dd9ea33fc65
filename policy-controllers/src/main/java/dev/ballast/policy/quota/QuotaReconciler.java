package dev.ballast.policy.quota;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Writer;
import dev.ballast.policy.quota.CountSchedule.Due;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Counts a quota when its {@link CountSchedule} says so, and publishes the figures. */
final class QuotaReconciler implements Reconciler<V1.ResourceQuota> {
  /**
   * How long new limits wait for a cache that was just opened. Published without their figure, they
   * make admission refuse the creates that come with the quota.
   */
  private static final Duration FILLING = Duration.ofSeconds(1);

  /**
   * When a failure is worth a warning. An old figure does less harm, and a new leader's caches may
   * be slow.
   */
  private static final Duration WARN_WITHOUT_FIGURE = Duration.ofSeconds(10);

  private static final Duration WARN_WITH_FIGURE = Duration.ofMinutes(2);

  private final Memory<CountSchedule> schedules;
  private final Memory<Set<String>> reported;
  private final UsageCounter counter;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;

  QuotaReconciler(
      Memory<CountSchedule> schedules,
      Memory<Set<String>> reported,
      UsageCounter counter,
      Writer writer,
      Events events,
      InstantSource clock) {
    this.schedules = schedules;
    this.reported = reported;
    this.counter = counter;
    this.writer = writer;
    this.events = events;
    this.clock = clock;
  }

  @Override
  public Result reconcile(V1.ResourceQuota quota) {
    Instant now = clock.instant();
    CountSchedule schedule = schedules.of(QuotaStatus.KIND.metadata(quota));
    Due due = schedule.due(quota, now).orElse(null);
    if (due != null) {
      Count count = counter.count(quota, due, now);
      Duration failing = schedule.failingFor(count, now);
      V1.ResourceQuota next = QuotaStatus.with(quota, count.used());
      boolean lacksFigure =
          !count.failures().keySet().stream().allMatch(next.getStatus()::containsUsed);
      if (!(due.newLimits() && lacksFigure && failing.compareTo(FILLING) < 0)) {
        // The version read goes with it, so a charge made meanwhile causes a conflict.
        schedule.published(
            due, count, writer.updateStatus(QuotaStatus.KIND, quota, next, Pace.NOW), now);
      }
      Duration patience = lacksFigure ? WARN_WITHOUT_FIGURE : WARN_WITH_FIGURE;
      report(quota, failing.compareTo(patience) < 0 ? Map.of() : count.failures());
    }
    return schedule.next(now);
  }

  /** Warns once for each key and outage. */
  private void report(V1.ResourceQuota quota, Map<String, String> failures) {
    Set<String> known = reported.of(QuotaStatus.KIND.metadata(quota));
    known.retainAll(failures.keySet());
    String news =
        failures.entrySet().stream()
            .filter(it -> !known.contains(it.getKey()))
            .map(it -> it.getKey() + " cannot be counted: " + it.getValue())
            .collect(Collectors.joining("; "));
    if (known.addAll(failures.keySet())) {
      events.warning(QuotaStatus.KIND, quota, "FailedCount", news);
    }
  }
}
