package dev.ballast.batch.job;

import dev.ballast.api.Loops;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Owner;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.PodRequests;
import dev.ballast.support.SlowStart;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Batch.Job;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Releases the pods that no running Job will count: those of a Job that is finished or gone, and
 * those with no controller. Its keys name the Job, so that one GET serves all its pods; the name is
 * empty for a namespace's pods with no controller.
 */
final class OrphanPods implements Reconciler<Key> {
  private static final Index<JobPod> TRACKED =
      pod -> keyOf(pod).map(Key::toString).stream().toList();

  private final Cache<Job> jobs;
  private final Cache<JobPod> pods;
  private final Reader reader;
  private final TrackingFinalizer finalizer;
  private final JobMetrics metrics;

  @Inject
  OrphanPods(
      Cache<Job> jobs,
      Cache<JobPod> pods,
      Reader reader,
      TrackingFinalizer finalizer,
      JobMetrics metrics) {
    this.jobs = jobs;
    this.pods = pods;
    this.reader = reader;
    this.finalizer = finalizer;
    this.metrics = metrics;
  }

  /** Starts its loop. */
  void follow(Loops loops) {
    WorkQueue queue = loops.keyed("job_orphan_pod", this);
    pods.onChange(change -> {
      metrics.podChanged(change);
      JobPod pod = change.after();
      if (pod != null) {
        keyOf(pod).filter(key -> !isInCharge(jobs.get(key), pod)).ifPresent(queue::add);
      }
    });
    jobs.onChange(change -> {
      metrics.jobChanged(change);
      Job job = change.after();
      if (job == null || JobConditions.isFinished(job)) {
        ObjectMeta metadata = change.latest().getMetadata();
        var key = new Key(metadata.getNamespace(), metadata.getName());
        if (!pods.by(TRACKED, key.toString()).isEmpty()) {
          queue.add(key);
        }
      }
    });
  }

  @Override
  public Result reconcile(Key key) {
    Optional<Job> cached = jobs.get(key);
    List<JobPod> suspects =
        pods.by(TRACKED, key.toString()).stream().filter(pod -> !isInCharge(cached, pod)).toList();
    // A Job that the cache lacks may only be new.
    boolean unknown =
        !key.name().isEmpty() && suspects.stream().anyMatch(pod -> owner(cached, pod).isEmpty());
    Optional<Job> job = unknown ? reader.get(Kinds.JOB, key) : cached;
    List<JobPod> orphans =
        suspects.stream().filter(pod -> !isInCharge(job, pod)).limit(PodRequests.BURST).toList();
    Optional<RuntimeException> error =
        SlowStart.atOnce(orphans, pod -> release(pod, owner(job, pod))).error();
    if (error.isPresent()) {
      throw error.get();
    }
    return orphans.size() < PodRequests.BURST ? Result.done() : Result.retry();
  }

  private Optional<JobPod> release(JobPod pod, Optional<Job> owner) {
    return owner.isPresent()
        ? finalizer.reporting(Kinds.JOB, owner.get(), pod, finalizer::removeIfUnchanged)
        : finalizer.reporting(JobPod.KIND, pod, pod, finalizer::removeIfUnchanged);
  }

  /** Empty if the pod has no finalizer, or its controller is of another kind. */
  private static Optional<Key> keyOf(JobPod pod) {
    if (!pod.isTracked()) {
      return Optional.empty();
    }
    String namespace = pod.metadata().namespace();
    Optional<Owner> controller = pod.metadata().controller();
    return controller.isEmpty()
        ? Optional.of(new Key(namespace, ""))
        : controller.filter(it -> it.is(Kinds.JOB.type())).map(it -> new Key(namespace, it.name()));
  }

  /** Whether the pod's finalizer is this Job's business. */
  private static boolean isInCharge(Optional<Job> job, JobPod pod) {
    return owner(job, pod)
        .filter(it -> ManagedJob.isForeign(it) || !JobConditions.isFinished(it))
        .isPresent();
  }

  private static Optional<Job> owner(Optional<Job> job, JobPod pod) {
    return job.filter(it -> Members.isControlledBy(pod.metadata(), it.getMetadata().getUid()));
  }
}
