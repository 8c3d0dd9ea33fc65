package dev.ballast.batch.job;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.workload.Claims;
import java.util.List;
import javax.inject.Inject;

/** Which pods belong to which Job. */
final class Members {
  private static final String CONTROLLER_UID = "batch.kubernetes.io/controller-uid";

  /** By their Job's UID, so that a Job's thousands of counted pods cost its reconciles nothing. */
  private static final Index<JobPod> UNSETTLED =
      pod ->
          pod.metadata()
              .controller()
              .filter(owner -> owner.is(Kinds.JOB.type()) && !isSettled(pod, owner))
              .map(owner -> List.of(owner.uid()))
              .orElse(List.of());

  private static final Index<JobPod> ORPHANS =
      pod ->
          pod.metadata().controller().isEmpty() ? List.of(pod.metadata().namespace()) : List.of();

  private final Cache<JobPod> pods;
  private final Reader reader;
  private final Claims<JobPod> claims;

  @Inject
  Members(Cache<JobPod> pods, Reader reader, Writer writer) {
    this.pods = pods;
    this.reader = reader;
    this.claims =
        new Claims<>(Kinds.JOB.type(), JobPod.KIND, reader, writer).withFinalizer(JobPod.FINALIZER);
  }

  /** Adopts and disowns as need be, and returns the same as {@link #of}. */
  List<JobPod> claim(ManagedJob job) {
    Metadata owner = job.metadata();
    return owner.isDeleting()
        ? of(job)
        : claims.claim(owner, job.selector(), of(job), pods.by(ORPHANS, owner.namespace()));
  }

  /** The Job's pods, without most that are finished and released. */
  List<JobPod> of(ManagedJob job) {
    return pods.by(UNSETTLED, job.metadata().uid()).stream()
        .filter(pod -> pod.metadata().namespace().equals(job.metadata().namespace()))
        .toList();
  }

  /** Pods that {@link #of} leaves out too. */
  List<JobPod> all(ManagedJob job) {
    return pods.ownedBy(job.metadata());
  }

  /** The Job's pods, as the server has them now. */
  static List<JobPod> listed(Reader reader, ManagedJob job) {
    return reader.list(JobPod.KIND.labelled(job.selector()), job.metadata().namespace()).stream()
        .filter(pod -> isControlledBy(pod.metadata(), job.metadata().uid()))
        .toList();
  }

  List<JobPod> listed(ManagedJob job) {
    return listed(reader, job);
  }

  static boolean isControlledBy(Metadata pod, String uid) {
    return pod.controller().filter(owner -> owner.uid().equals(uid)).isPresent();
  }

  // Without the label the pod may no longer match, and its Job must look at it to disown it.
  private static boolean isSettled(JobPod pod, Owner job) {
    return pod.isFinished()
        && !pod.isTracked()
        && job.uid().equals(pod.metadata().labels().get(CONTROLLER_UID));
  }
}
