package dev.ballast.batch.cronjob;

import dev.ballast.api.Events;
import dev.ballast.api.Metrics;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;

/** Reads, creates and deletes a CronJob's Jobs, with upstream's events. */
final class ChildJobs {
  private final Cache<Job> jobs;
  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final Metrics.Histogram skew;

  ChildJobs(Cache<Job> jobs, Reader reader, Writer writer, Events events, Metrics metrics) {
    this.jobs = jobs;
    this.reader = reader;
    this.writer = writer;
    this.events = events;
    this.skew =
        metrics.histogram(
            "cronjob_controller_job_creation_skew_duration_seconds",
            "How long after its scheduled time a Job was created.",
            DoubleStream.iterate(1, it -> it * 2).limit(10).toArray(),
            List.of());
  }

  List<Job> of(Metadata cron) {
    return jobs.ownedBy(cron);
  }

  Optional<Job> cached(Key key) {
    return jobs.get(key);
  }

  /** A Job that the status lists. It is empty only if the server confirms that it is gone. */
  Optional<Job> listed(CronJob cron, ObjectReference reference) {
    var key = new Key(cron.getMetadata().getNamespace(), reference.getName());
    Predicate<Job> same = job -> job.getMetadata().getUid().equals(reference.getUid());
    return key.name().isEmpty()
        ? Optional.empty()
        : jobs.get(key).filter(same).or(() -> reader.get(Kinds.JOB, key).filter(same));
  }

  /** Returns the Job that has the start's name, which another may have made. */
  Job create(CronJob cron, Instant start) {
    try {
      Job job = writer.create(Kinds.JOB, Start.desiredJob(cron, start));
      events.normal(
          Kinds.CRON_JOB, cron, "SuccessfulCreate", "Created job " + job.getMetadata().getName());
      skew.observe(
          (double)
              Math.max(
                  0,
                  job.getMetadata().getCreationTimestamp().getSeconds() - start.getEpochSecond()));
      return job;
    } catch (ApiException e) {
      if (e.isAlreadyExists()) {
        return reader.get(Kinds.JOB, Start.jobKey(cron, start)).orElseThrow(() -> e);
      }
      if (!e.reason().equals("NamespaceTerminating")) {
        events.warning(
            Kinds.CRON_JOB, cron, "FailedCreate", "Error creating job: " + e.getMessage());
      }
      throw e;
    }
  }

  void delete(CronJob cron, Job job) {
    String name = job.getMetadata().getName();
    try {
      if (writer.delete(Kinds.JOB.type(), Kinds.JOB.metadata(job), Deletion.BACKGROUND)) {
        events.normal(Kinds.CRON_JOB, cron, "SuccessfulDelete", "Deleted job " + name);
      }
    } catch (ApiException e) {
      events.warning(
          Kinds.CRON_JOB,
          cron,
          "FailedDelete",
          "Error deleting job " + name + ": " + e.getMessage());
      throw e;
    }
  }
}
