package dev.ballast.batch.cronjob;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.batch.job.JobConditions;
import dev.ballast.support.SlowStart;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobCondition;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Starts a CronJob's Jobs when they are due, and keeps its status and history. A Job's name is the
 * lock on its start until {@code lastScheduleTime} is written, so history is trimmed after that.
 */
final class CronJobReconciler implements Reconciler<CronJob> {
  private final ChildJobs jobs;
  private final Writer writer;
  private final Events events;
  private final Memory<CronJobMemory> memories;
  private final WorkQueue queue;
  private final InstantSource clock;

  CronJobReconciler(
      ChildJobs jobs,
      Writer writer,
      Events events,
      Memory<CronJobMemory> memories,
      WorkQueue queue,
      InstantSource clock) {
    this.jobs = jobs;
    this.writer = writer;
    this.events = events;
    this.memories = memories;
    this.queue = queue;
    this.clock = clock;
  }

  @Override
  public Result reconcile(CronJob stored) {
    Metadata metadata = Kinds.CRON_JOB.metadata(stored);
    CronJobMemory memory = memories.of(metadata);
    Instant now = clock.instant();
    List<Job> owned = jobs.of(metadata);
    CronJob cron = memory.unrecorded == null ? stored : memory.unrecorded.recordedIn(stored);
    cron = History.withLastSuccess(withoutEndedJobs(cron), owned);
    Instant skipped = memory.edits.skipped(cron, now);

    Optional<Timetable> timetable =
        metadata.isDeleting() || cron.getSpec().getSuspend()
            ? Optional.empty()
            : timetable(cron, now);
    Optional<Instant> next = timetable.flatMap(it -> it.next(now));
    // Set now, so that no back-off after a failure below outlasts the next start.
    next.ifPresent(it -> queue.addAfter(metadata.key(), now.until(it)));

    Optional<Instant> due = timetable.flatMap(it -> it.due(skipped, now));
    ApiException refusal = null;
    if (due.isPresent()) {
      if (timetable.orElseThrow().hasMissedMany(skipped, now)) {
        warn(
            cron,
            "TooManyMissedTimes",
            "too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check"
                + " clock skew");
      }
      try {
        cron = start(cron, due.get(), memory);
      } catch (ApiException e) {
        refusal = e;
      }
    }
    publish(stored, cron);
    memory.unrecorded = null;
    reportUnexpected(cron, jobs.of(metadata), memory);
    if (!metadata.isDeleting()) {
      History.expired(cron.getSpec(), owned).forEach(job -> jobs.delete(stored, job));
    }
    if (refusal != null) {
      throw refusal;
    }
    return next.map(Result::againAt).orElse(Result.done());
  }

  private CronJob withoutEndedJobs(CronJob cron) {
    List<ObjectReference> active = new ArrayList<>();
    for (ObjectReference reference : cron.getStatus().getActiveList()) {
      Optional<Job> job = jobs.listed(cron, reference);
      Optional<JobCondition> finish = job.flatMap(JobConditions::finish);
      if (job.isEmpty()) {
        events.normal(
            Kinds.CRON_JOB, cron, "MissingJob", "Active job went missing: " + reference.getName());
      } else if (finish.isPresent()) {
        events.normal(
            Kinds.CRON_JOB,
            cron,
            "SawCompletedJob",
            "Saw completed job: " + reference.getName() + ", condition: " + finish.get().getType());
      } else {
        active.add(reference);
      }
    }
    return History.withActive(cron, active);
  }

  private Optional<Timetable> timetable(CronJob cron, Instant now) {
    String schedule = cron.getSpec().getSchedule();
    try {
      Timetable timetable = Timetable.of(cron);
      if (schedule.contains("TZ=")) {
        warn(
            cron,
            "UnsupportedSchedule",
            "CRON_TZ or TZ used in schedule \""
                + schedule
                + "\" is not officially supported: use .spec.timeZone");
      }
      if (timetable.next(now).isEmpty()) {
        warn(
            cron,
            "InvalidSchedule",
            "invalid schedule \"" + schedule + "\": that time never comes");
      }
      return Optional.of(timetable);
    } catch (Timetable.Unreadable e) {
      warn(cron, e.reason, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  /**
   * Runs a start, if the concurrency policy lets it, and returns the CronJob with its new status.
   */
  private CronJob start(CronJob cron, Instant time, CronJobMemory memory) {
    Key key = Start.jobKey(cron, time);
    List<ObjectReference> active = cron.getStatus().getActiveList();
    if (active.stream().anyMatch(it -> it.getName().equals(key.name()))) {
      return cron; // One Job a minute, for a schedule such as "@every 10s".
    }
    Optional<Job> existing = jobs.cached(key);
    String policy =
        existing.isPresent() || active.isEmpty() ? "Allow" : cron.getSpec().getConcurrencyPolicy();
    if (policy.equals("Forbid")) {
      events.normal(
          Kinds.CRON_JOB,
          cron,
          "JobAlreadyActive",
          "Not starting job because prior execution is running and concurrency policy is Forbid");
      return cron;
    }
    if (policy.equals("Replace")) {
      active.forEach(
          reference -> jobs.listed(cron, reference).ifPresent(job -> jobs.delete(cron, job)));
    }
    CronJob cleared = policy.equals("Replace") ? History.withActive(cron, List.of()) : cron;
    Job job = existing.orElseGet(() -> jobs.create(cron, time));
    if (!History.isOwned(job, cron)) {
      warn(
          cron,
          "FailedCreate",
          "Error creating job: " + key.name() + " exists, and is not this CronJob's");
      return cleared;
    }
    var start = new Start(time, job);
    memory.unrecorded = start;
    return start.recordedIn(cleared);
  }

  private void publish(CronJob stored, CronJob next) {
    try {
      var _ = writer.updateStatus(Kinds.CRON_JOB, stored, next, Pace.NOW);
    } catch (ApiException e) {
      if (SlowStart.isFailure(e) && !e.isNotFound()) {
        warn(stored, "FailedStatusUpdate", e.getMessage());
      }
      throw e;
    }
  }

  /** Warns once of each running Job that it owns but does not list, such as a manual one. */
  private void reportUnexpected(CronJob cron, List<Job> owned, CronJobMemory memory) {
    Set<String> unexpected = new HashSet<>();
    for (Job job : owned) {
      ObjectMeta metadata = job.getMetadata();

      if (!JobConditions.isFinished(job)
          && !metadata.hasDeletionTimestamp()
          && !History.isListed(job, cron)) {
        unexpected.add(metadata.getUid());
        if (!memory.unexpected.contains(metadata.getUid())) {
          warn(
              cron,
              "UnexpectedJob",
              "Saw a job that the controller did not create or forgot: " + metadata.getName());
        }
      }
    }
    memory.unexpected = Set.copyOf(unexpected);
  }

  private void warn(CronJob cron, String reason, String message) {
    events.warning(Kinds.CRON_JOB, cron, reason, message);
  }
}
