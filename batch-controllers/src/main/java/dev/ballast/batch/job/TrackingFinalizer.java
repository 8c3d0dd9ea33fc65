package dev.ballast.batch.job;

import dev.ballast.api.Events;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.support.SlowStart;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.inject.Inject;

/** Puts the finalizer on pods, and takes it off. A pod that is gone is no error. */
final class TrackingFinalizer {
  private static final String REMOVE = "$deleteFromPrimitiveList/finalizers";
  private static final List<String> FINALIZER = List.of(JobPod.FINALIZER);

  private final Writer writer;
  private final Events events;

  @Inject
  TrackingFinalizer(Writer writer, Events events) {
    this.writer = writer;
    this.events = events;
  }

  Optional<JobPod> add(JobPod pod) {
    return patch(pod, Map.of("uid", pod.uid(), "finalizers", FINALIZER));
  }

  Optional<JobPod> remove(JobPod pod) {
    return patch(pod, Map.of("uid", pod.uid(), REMOVE, FINALIZER));
  }

  /** Fails with a conflict if the pod has changed: it may have just finished, or been adopted. */
  Optional<JobPod> removeIfUnchanged(JobPod pod) {
    return patch(pod, Map.of("resourceVersion", pod.metadata().version(), REMOVE, FINALIZER));
  }

  /** Runs one of the removals above, and reports a refusal in a Warning on {@code subject}. */
  <T> Optional<JobPod> reporting(
      Kind<T> kind, T subject, JobPod pod, Function<JobPod, Optional<JobPod>> removal) {
    try {
      return removal.apply(pod);
    } catch (ApiException e) {
      if (SlowStart.isFailure(e)) {
        // Without the pod's name, all of a Job's pods make one event.
        String cause = e.getMessage().replace(pod.metadata().name(), "...");
        events.warning(
            kind,
            subject,
            "FailedRemoveFinalizer",
            "Cannot remove " + JobPod.FINALIZER + " from a pod: " + cause);
      }
      throw e;
    }
  }

  private Optional<JobPod> patch(JobPod pod, Map<String, ?> metadata) {
    try {
      return Optional.of(
          writer.patch(
              JobPod.KIND, pod.metadata().key(), Patch.strategic(Map.of("metadata", metadata))));
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
