package dev.ballast.batch.ttl;

import dev.ballast.api.Controller;
import dev.ballast.api.Events;
import dev.ballast.api.Flag;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Timestamps;
import dev.ballast.batch.job.JobConditions;
import dev.ballast.support.SlowStart;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** {@code ttl-after-finished-controller}. It serves every Job, whoever manages it. */
public final class TtlAfterFinished implements Reconciler<Job> {
  private static final Flag<Integer> WORKERS =
      Flag.integer(
          "concurrent-ttl-after-finished-syncs", 5, "How many finished Jobs are deleted at once.");

  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;
  private final Metrics.Histogram lateness;

  TtlAfterFinished(
      Reader reader, Writer writer, Events events, InstantSource clock, Metrics metrics) {
    this.reader = reader;
    this.writer = writer;
    this.events = events;
    this.clock = clock;
    this.lateness =
        metrics.histogram(
            "ttl_after_finished_controller_job_deletion_duration_seconds",
            "How long after the end of its time to live a Job was deleted.",
            DoubleStream.iterate(0.1, it -> it * 2).limit(14).toArray(),
            List.of());
  }

  public static Controller<Job> declaration() {
    return Controller.of("ttl-after-finished-controller", Kinds.JOB)
        .alias("ttl-after-finished")
        .queueName("ttl_jobs_to_delete")
        .workers(WORKERS)
        .may(Kinds.JOB, "get", "delete")
        .runs(term ->
            new TtlAfterFinished(
                term.reader(), term.writer(), term.events(), term.clock(), term.metrics()));
  }

  @Override
  public Result reconcile(Job cached) {
    if (!isMortal(cached)) {
      return Result.done();
    }
    Optional<Instant> expected = expiry(cached);
    if (expected.isEmpty()) {
      events.warning(
          Kinds.JOB,
          cached,
          "UnknownFinishTime",
          "ttlSecondsAfterFinished cannot run: the condition that finished the Job has no"
              + " lastTransitionTime");
      return Result.done();
    }
    if (clock.instant().isBefore(expected.get())) {
      return Result.againAt(expected.get());
    }
    // The time to live may have been raised since the cache saw it.
    Optional<Job> fresh = reader.get(Kinds.JOB, Kinds.JOB.metadata(cached).key());
    Optional<Instant> expiry = fresh.flatMap(TtlAfterFinished::expiry);
    if (expiry.isEmpty()) {
      return Result.done();
    }
    if (clock.instant().isBefore(expiry.get())) {
      return Result.againAt(expiry.get());
    }
    delete(fresh.orElseThrow(), expiry.get());
    return Result.done();
  }

  /** When the Job is to be deleted; empty if never, as it stands. */
  static Optional<Instant> expiry(Job job) {
    return JobConditions.finish(job)
        .filter(_ -> isMortal(job))
        .map(finish -> Timestamps.read(finish.getLastTransitionTime()))
        .filter(Instant.EPOCH::isBefore)
        .map(finished -> finished.plusSeconds(job.getSpec().getTtlSecondsAfterFinished()));
  }

  private static boolean isMortal(Job job) {
    return job.getSpec().hasTtlSecondsAfterFinished()
        && !job.getMetadata().hasDeletionTimestamp()
        && JobConditions.isFinished(job);
  }

  private void delete(Job job, Instant expiry) {
    try {
      if (writer.delete(
          Kinds.JOB.type(),
          Kinds.JOB.metadata(job),
          Deletion.of(Deletion.Propagation.FOREGROUND).ifUnchanged())) {
        lateness.observe(expiry.until(clock.instant()).toMillis() / 1000.0);
      }
    } catch (ApiException e) {
      if (SlowStart.isFailure(e)) {
        events.warning(
            Kinds.JOB,
            job,
            "FailedDelete",
            "Error deleting the Job after its time to live: " + e.getMessage());
      }
      throw e;
    }
  }
}
