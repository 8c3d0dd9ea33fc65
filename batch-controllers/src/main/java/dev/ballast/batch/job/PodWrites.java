package dev.ballast.batch.job;

import dev.ballast.api.Events;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.PodAction;
import dev.ballast.support.PodOutcome;
import dev.ballast.support.PodRequests;
import dev.ballast.support.SlowStart;
import dev.ballast.support.SlowStart.Sent;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Batch.Job;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.inject.Inject;

/** Creates, deletes and releases a Job's pods. Each method returns what went wrong, if anything. */
final class PodWrites {
  private final Writer writer;
  private final TrackingFinalizer finalizer;
  private final Cache<Job> jobs;
  private final Events events;
  private final JobMetrics metrics;
  private final InstantSource clock;

  @Inject
  PodWrites(
      Writer writer,
      TrackingFinalizer finalizer,
      Cache<Job> jobs,
      Events events,
      JobMetrics metrics,
      InstantSource clock) {
    this.writer = writer;
    this.finalizer = finalizer;
    this.jobs = jobs;
    this.events = events;
    this.metrics = metrics;
    this.clock = clock;
  }

  /** Creates pods with a slow start, and stops if the Job's spec changes meanwhile. */
  Optional<RuntimeException> create(
      Tally tally, List<Integer> indexes, UnansweredCreates unanswered) {
    ManagedJob job = tally.job();
    String reason = JobMetrics.creationReason(tally);
    var doubts = new AtomicInteger();
    Sent<String> sent =
        SlowStart.inBatches(
            indexes,
            () -> isCurrent(job) ? indexes.size() : 0,
            index -> {
              try {
                V1.Pod pod =
                    writer.create(
                        Kinds.WHOLE_POD,
                        DesiredPods.of(tally, index),
                        job.isIndexed() ? index.toString() : "");
                metrics.created(reason, true);
                return Optional.of(pod.getMetadata().getName());
              } catch (ApiException e) {
                metrics.created(reason, false);
                doubts.addAndGet(UnansweredCreates.leavesDoubt(e) ? 1 : 0);
                if (SlowStart.isFailure(e) && !isNamespaceTerminating(e)) {
                  warn(tally, index, e);
                }
                throw e;
              }
            });
    if (doubts.get() > 0) {
      unanswered.add(tally.pods(), sent.results().size() + doubts.get(), clock.instant());
    }
    new PodOutcome(PodAction.CREATE, sent.results(), sent.error(), Optional.empty())
        .reportSuccess(events, Kinds.JOB, job.model());
    return sent.error().filter(it -> !isNamespaceTerminating(it));
  }

  /** Deletes pods that keep their finalizer until they are counted as failed. */
  Optional<RuntimeException> delete(ManagedJob job, List<JobPod> pods) {
    List<Metadata> victims = pods.stream().map(JobPod::metadata).toList();
    return new PodRequests(writer).delete(victims).report(events, Kinds.JOB, job.model()).error();
  }

  /**
   * Deletes pods so that they are no failures, by removing the finalizer first. Each request names
   * the pod's version, so one that finishes meanwhile stays, and its result is counted.
   */
  Optional<RuntimeException> withdraw(ManagedJob job, List<JobPod> pods, Set<String> spared) {
    Sent<String> sent =
        SlowStart.atOnce(
            burst(pods),
            pod -> {
              Optional<JobPod> released = Optional.of(pod);
              if (pod.isTracked()) {
                spared.add(pod.uid());
                released =
                    finalizer.reporting(Kinds.JOB, job.model(), pod, finalizer::removeIfUnchanged);
              }
              Optional<String> deleted =
                  released
                      .map(JobPod::metadata)
                      .filter(it ->
                          writer.delete(Kinds.POD.type(), it, Deletion.BACKGROUND.ifUnchanged()))
                      .map(Metadata::name);
              spared.remove(pod.uid());
              return deleted;
            });
    Optional<String> failure =
        sent.error().filter(SlowStart::isFailure).map(it -> String.valueOf(it.getMessage()));
    return new PodOutcome(PodAction.DELETE, sent.results(), sent.error(), failure)
        .report(events, Kinds.JOB, job.model())
        .error();
  }

  /** Gives pods their finalizer back. */
  Optional<RuntimeException> track(List<JobPod> pods) {
    return SlowStart.atOnce(burst(pods), finalizer::add).error();
  }

  /** Removes the finalizer from pods whose results the Job's status has. */
  Optional<RuntimeException> release(Tally tally, List<JobPod> pods) {
    ManagedJob job = tally.job();
    return SlowStart.atOnce(
            burst(pods),
            pod -> {
              Optional<JobPod> released =
                  finalizer.reporting(Kinds.JOB, job.model(), pod, finalizer::remove);
              if (tally.hasFailed(pod)) {
                FailureRule.metBy(pod, job).ifPresent(metrics::handled);
              }
              return released;
            })
        .error();
  }

  private void warn(Tally tally, int index, ApiException error) {
    String prefix = DesiredPods.of(tally, index).getMetadata().getGenerateName();
    String cause = PodRequests.withoutGeneratedNames(error.getMessage(), prefix);
    events.warning(
        Kinds.JOB,
        tally.job().model(),
        PodAction.CREATE.failureReason,
        PodAction.CREATE.failurePrefix + cause);
  }

  private static boolean isNamespaceTerminating(RuntimeException error) {
    return error instanceof ApiException refusal && refusal.reason().equals("NamespaceTerminating");
  }

  private boolean isCurrent(ManagedJob job) {
    Metadata asked = job.metadata();
    return jobs.get(asked.key())
        .map(Job::getMetadata)
        .filter(it ->
            it.getUid().equals(asked.uid())
                && it.getGeneration() == asked.generation()
                && !it.hasDeletionTimestamp())
        .isPresent();
  }

  private static List<JobPod> burst(List<JobPod> pods) {
    return pods.subList(0, Math.min(pods.size(), PodRequests.BURST));
  }
}
