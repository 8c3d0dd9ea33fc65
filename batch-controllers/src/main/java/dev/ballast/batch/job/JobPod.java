package dev.ballast.batch.job;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod.Phase;
import io.kubernetes.client.proto.V1;

/**
 * What the Job controller needs of a pod. Every pod is cached so, since any orphan may be adopted,
 * but those that belong to no Job share one empty {@link Run}.
 */
record JobPod(Metadata metadata, Run run) implements Described {
  static final Kind<JobPod> KIND = Kinds.WHOLE_POD.projectedWith(JobPod::of);

  static final String FINALIZER = "batch.kubernetes.io/job-tracking";
  static final String INDEX = "batch.kubernetes.io/job-completion-index";
  static final String FAILURE_COUNT = "batch.kubernetes.io/job-index-failure-count";
  static final String IGNORED_COUNT = "batch.kubernetes.io/job-index-ignored-failure-count";
  static final int NO_INDEX = -1;

  static JobPod of(Metadata metadata, V1.Pod pod) {
    return new JobPod(metadata, isOfAJob(metadata) ? Run.of(metadata, pod) : Run.NONE);
  }

  /** Whether its controller is a {@code batch/v1} Job. */
  static boolean isOfAJob(Metadata pod) {
    return pod.controller().filter(owner -> owner.is(Kinds.JOB.type())).isPresent();
  }

  String uid() {
    return metadata.uid();
  }

  int index() {
    return run.index();
  }

  /** Whether it has the finalizer, without which its result is never counted. */
  boolean isTracked() {
    return metadata.finalizers().contains(FINALIZER);
  }

  boolean hasSucceeded() {
    return run.phase() == Phase.SUCCEEDED;
  }

  boolean isFinished() {
    return hasSucceeded() || run.phase() == Phase.FAILED;
  }

  boolean isActive() {
    return !isFinished() && !metadata.isDeleting();
  }

  boolean isTerminating() {
    return !isFinished() && metadata.isDeleting();
  }
}
