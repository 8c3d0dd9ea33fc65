package dev.ballast.batch.job;

import dev.ballast.api.object.Kinds;
import dev.ballast.support.PodTemplates;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.Container;
import io.kubernetes.client.proto.V1.EnvVar;
import io.kubernetes.client.proto.V1.EnvVarSource;
import io.kubernetes.client.proto.V1.ObjectFieldSelector;
import io.kubernetes.client.proto.V1.PodSpec;
import org.jspecify.annotations.Nullable;

/** Makes a Job's pods, from its template as it is now. */
final class DesiredPods {
  private static final int LONGEST_PREFIX = 58;
  private static final EnvVar INDEX_VARIABLE =
      EnvVar.newBuilder()
          .setName("JOB_COMPLETION_INDEX")
          .setValueFrom(
              EnvVarSource.newBuilder()
                  .setFieldRef(
                      ObjectFieldSelector.newBuilder()
                          .setFieldPath("metadata.labels['" + JobPod.INDEX + "']")))
          .build();

  private DesiredPods() {}

  static V1.Pod of(Tally tally, int index) {
    ManagedJob job = tally.job();
    V1.Pod.Builder pod =
        PodTemplates.newPod(Kinds.JOB.type(), job.metadata(), job.spec().getTemplate());
    if (!pod.getMetadata().getFinalizersList().contains(JobPod.FINALIZER)) {
      pod.getMetadataBuilder().addFinalizers(JobPod.FINALIZER);
    }
    if (job.isIndexed()) {
      tellIndex(pod, job.metadata().name(), index);
    }
    if (job.limitsEachIndex()) {
      carryFailures(pod.getMetadataBuilder(), tally, tally.awaitingRetry().get(index));
    }
    return pod.build();
  }

  private static void tellIndex(V1.Pod.Builder pod, String job, int index) {
    String suffix = "-" + index + "-";
    pod.getMetadataBuilder()
        .setGenerateName(
            job.substring(0, Math.min(job.length(), LONGEST_PREFIX - suffix.length())) + suffix)
        .putLabels(JobPod.INDEX, String.valueOf(index))
        .putAnnotations(JobPod.INDEX, String.valueOf(index));
    PodSpec.Builder spec = pod.getSpecBuilder().setHostname(job + "-" + index);
    spec.getContainersBuilderList().forEach(DesiredPods::addIndexVariable);
    spec.getInitContainersBuilderList().forEach(DesiredPods::addIndexVariable);
  }

  private static void addIndexVariable(Container.Builder container) {
    if (container.getEnvList().stream()
        .noneMatch(it -> it.getName().equals(INDEX_VARIABLE.getName()))) {
      container.addEnv(INDEX_VARIABLE);
    }
  }

  private static void carryFailures(
      ObjectMeta.Builder pod, Tally tally, @Nullable JobPod replaced) {
    long counted = 0;
    long ignored = 0;
    if (replaced != null) {
      boolean isIgnored = tally.isIgnored(replaced);
      counted = replaced.run().failures() + (isIgnored ? 0L : 1L);
      ignored = replaced.run().ignoredFailures() + (isIgnored ? 1L : 0L);
    }
    pod.putAnnotations(JobPod.FAILURE_COUNT, String.valueOf(counted));
    if (ignored > 0) {
      pod.putAnnotations(JobPod.IGNORED_COUNT, String.valueOf(ignored));
    }
  }
}
