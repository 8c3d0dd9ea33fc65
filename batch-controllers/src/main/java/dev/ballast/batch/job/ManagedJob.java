package dev.ballast.batch.job;

import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.api.object.Timestamps;
import dev.ballast.support.Conditions;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobSpec;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.time.Instant;
import java.util.Optional;

/** A Job, in the terms that the decisions use. */
record ManagedJob(Job model, Metadata metadata) {
  static final String INDEXED = "Indexed";
  static final String NON_INDEXED = "NonIndexed";

  private static final String BUILT_IN = "kubernetes.io/job-controller";

  static ManagedJob of(Job job) {
    return new ManagedJob(job, Metadata.of(job.getMetadata()));
  }

  /** Whether {@code managedBy} gives the Job and its pods to another controller. */
  static boolean isForeign(Job job) {
    return job.getSpec().hasManagedBy() && !job.getSpec().getManagedBy().equals(BUILT_IN);
  }

  JobSpec spec() {
    return model.getSpec();
  }

  JobStatus status() {
    return model.getStatus();
  }

  Selector selector() {
    return Selector.of(spec().getSelector());
  }

  String completionMode() {
    return spec().hasCompletionMode() ? spec().getCompletionMode() : NON_INDEXED;
  }

  boolean isIndexed() {
    return completionMode().equals(INDEXED);
  }

  boolean limitsEachIndex() {
    return spec().hasBackoffLimitPerIndex();
  }

  /** Whether the pod is one of this Job's runs. In an Indexed Job its index must be in range. */
  boolean counts(JobPod pod) {
    return !isIndexed() || (pod.index() >= 0 && pod.index() < spec().getCompletions());
  }

  /** Whether a terminating pod keeps its slot. Otherwise it has failed as soon as it is deleted. */
  boolean awaitsTermination() {
    return spec().getPodReplacementPolicy().equals("Failed") || spec().hasPodFailurePolicy();
  }

  /** Whether the status says so. The spec may have changed since. */
  boolean wasSuspended() {
    return Conditions.isTrue(status().getConditionsList(), JobConditions.SUSPENDED);
  }

  /**
   * The start that the status has, unless a suspension has outdated it. Where the server keeps the
   * old {@code startTime} of a resumed Job, the condition has the new one.
   */
  Optional<Instant> recordedStart() {
    if (!status().hasStartTime() || wasSuspended()) {
      return Optional.empty();
    }
    Instant start = Timestamps.read(status().getStartTime());
    return Conditions.find(status().getConditionsList(), JobConditions.SUSPENDED)
        .map(resumed -> Timestamps.read(resumed.getLastTransitionTime()))
        .filter(start::isBefore)
        .or(() -> Optional.of(start));
  }
}
