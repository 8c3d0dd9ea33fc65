package dev.ballast.batch.cronjob;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Timestamps;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import dev.ballast.batch.job.JobConditions;
import dev.ballast.batch.job.JobFindings;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.CronJobSpec;
import io.kubernetes.client.proto.V1Batch.CronJobStatus;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers {@code ballast explain} for a CronJob. */
public final class CronJobExplainer implements Explainer {
  private static final int MOST_JOBS = 10;
  private static final Duration LATE = Duration.ofMinutes(1);
  private static final Comparator<Job> OLDEST_FIRST =
      Comparator.comparingLong(job -> job.getMetadata().getCreationTimestamp().getSeconds());

  @Override
  public ResourceType type() {
    return Kinds.CRON_JOB.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("cj");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    CronJob cron = evidence.require(Kinds.CRON_JOB, key);
    return explain(cron, jobsOf(cron, evidence), now);
  }

  /**
   * The troubles of its running Jobs and of its last finished one, or else a start that it has
   * missed.
   */
  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.CRON_JOB,
        cron -> {
          Metadata metadata = Kinds.CRON_JOB.metadata(cron);
          List<Job> jobs = jobsOf(cron, triage.evidence());
          Optional<Job> last = jobs.stream().filter(JobConditions::isFinished).max(OLDEST_FIRST);
          List<Finding> ofJobs =
              Stream.concat(
                      jobs.stream().filter(job -> !JobConditions.isFinished(job)), last.stream())
                  .flatMap(job -> JobFindings.of(triage, job).stream())
                  .map(it ->
                      new Finding(
                          it.severity(),
                          type(),
                          metadata,
                          "job/" + it.object().name() + ": " + it.symptom(),
                          it.cause()))
                  .toList();
          if (!ofJobs.isEmpty()
              || cron.getSpec().getSuspend()
              || cron.getStatus().getActiveCount() > 0) {
            return ofJobs;
          }
          List<String> advice = new ArrayList<>();
          String verdict = verdict(cron, triage.now().minus(LATE), advice);
          return advice.stream()
              .map(next ->
                  new Finding(Severity.DOWN, type(), metadata, "", RootCause.of(verdict, next)))
              .toList();
        });
  }

  private static List<Job> jobsOf(CronJob cron, Evidence evidence) {
    return evidence.list(Kinds.JOB, cron.getMetadata().getNamespace()).stream()
        .filter(job -> History.isOwned(job, cron))
        .toList();
  }

  static Explanation explain(CronJob cron, List<Job> jobs, Instant now) {
    List<Job> newestFirst = jobs.stream().sorted(OLDEST_FIRST.reversed()).toList();
    List<String> advice = new ArrayList<>();
    String verdict = verdict(cron, now, advice);
    newestFirst.stream()
        .filter(JobConditions::isFinished)
        .findFirst()
        .filter(job -> !JobConditions.isComplete(job))
        .ifPresent(job ->
            advice.add(
                "Its last finished Job failed: "
                    + explainCommand(cron, job.getMetadata().getName())));
    return new Explanation(verdict, advice, details(cron, newestFirst), Map.of());
  }

  private static String verdict(CronJob cron, Instant now, List<String> advice) {
    if (cron.getMetadata().hasDeletionTimestamp()) {
      return "It is being deleted, so starts nothing";
    }
    Timetable timetable;
    try {
      timetable = Timetable.of(cron);
    } catch (Timetable.Unreadable e) {
      advice.add("Correct .spec.schedule or .spec.timeZone");
      return "It starts nothing: " + e.getMessage();
    }
    Optional<Instant> due = timetable.due(Instant.MIN, now);
    if (cron.getSpec().getSuspend()) {
      advice.add("To resume it, set .spec.suspend to false");
      return "Suspended" + due.map(it -> "; resuming it runs the start of " + it).orElse("");
    }
    List<ObjectReference> active = cron.getStatus().getActiveList();
    if (due.isPresent()
        && !active.isEmpty()
        && cron.getSpec().getConcurrencyPolicy().equals("Forbid")) {
      advice.add(
          "See why that Job still runs: " + explainCommand(cron, active.getFirst().getName()));
      return "The start of %s waits for job/%s, as concurrencyPolicy is Forbid"
          .formatted(due.get(), active.getFirst().getName());
    }
    Optional<Instant> next = timetable.next(now);
    if (next.isEmpty()) {
      advice.add("Correct .spec.schedule");
      return "It starts nothing: the time in its schedule never comes";
    }
    if (due.isPresent()) {
      advice.add(
          "Unless its schedule was edited since, look for a FailedCreate event, and check that a"
              + " controller-manager runs");
      return "The start of %s has not run; the next is at %s".formatted(due.get(), next.get());
    }
    return "On schedule, with %d active; the next start is at %s"
        .formatted(active.size(), next.get());
  }

  private static List<Line> details(CronJob cron, List<Job> newestFirst) {
    CronJobSpec spec = cron.getSpec();
    CronJobStatus status = cron.getStatus();
    String zone =
        spec.hasTimeZone()
            ? spec.getTimeZone()
            : "the manager's time zone, taken here to be " + ZoneId.systemDefault();
    List<Line> details = new ArrayList<>();
    details.add(Line.of("Schedule \"%s\" in %s".formatted(spec.getSchedule(), zone)));
    details.add(
        Line.of(
            "Last start: "
                + (status.hasLastScheduleTime()
                    ? Timestamps.read(status.getLastScheduleTime())
                    : "never")));
    details.add(
        Line.of(
            "Last success: "
                + (status.hasLastSuccessfulTime()
                    ? Timestamps.read(status.getLastSuccessfulTime())
                    : "never")));
    if (!newestFirst.isEmpty()) {
      details.add(
          new Line(
              "Jobs",
              newestFirst.stream().limit(MOST_JOBS).map(job -> describe(job, cron)).toList()));
    }
    return details;
  }

  private static Line describe(Job job, CronJob cron) {
    String state =
        JobConditions.finish(job)
            .map(it -> it.getType() + " (" + it.getReason() + ")")
            .orElse(
                History.isListed(job, cron)
                    ? "running"
                    : "running, unseen by the concurrency policy");
    return Line.of("job/" + job.getMetadata().getName() + ": " + state);
  }

  private static String explainCommand(CronJob cron, String job) {
    return "ballast explain -n " + cron.getMetadata().getNamespace() + " job/" + job;
  }
}
