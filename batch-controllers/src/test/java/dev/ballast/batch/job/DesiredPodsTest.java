package dev.ballast.batch.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.EnvVar;
import io.kubernetes.client.proto.V1Batch.Job;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesiredPodsTest {
  @Test
  void anIndexedPodIsToldItsIndexUnlessItSetsTheVariable() {
    V1.Pod pod =
        DesiredPods.of(
            Samples.of(
                "indexed=20 template {spec {initContainers {} containers {env {name:"
                    + " 'JOB_COMPLETION_INDEX' value: 'mine'}}}}",
                "",
                ""),
            12);

    assertThat(pod.getMetadata().getGenerateName()).isEqualTo("work-12-");
    assertThat(pod.getMetadata().getFinalizersList()).containsExactly(JobPod.FINALIZER);
    assertThat(pod.getMetadata().getLabelsMap())
        .isEqualTo(pod.getMetadata().getAnnotationsMap())
        .isEqualTo(Map.of(JobPod.INDEX, "12"));
    assertThat(pod.getSpec().getHostname()).isEqualTo("work-12");
    assertThat(pod.getSpec().getContainers(0).getEnvList())
        .map(EnvVar::getValue)
        .containsExactly("mine");
    assertThat(
            pod.getSpec()
                .getInitContainers(0)
                .getEnv(0)
                .getValueFrom()
                .getFieldRef()
                .getFieldPath())
        .isEqualTo("metadata.labels['batch.kubernetes.io/job-completion-index']");
  }

  @Test
  void aLongNameIsCutAndTheIndexIsNot() {
    Job.Builder job = Samples.of("indexed=20", "", "").job().model().toBuilder();
    job.getMetadataBuilder().setName("j".repeat(60));

    V1.Pod pod = DesiredPods.of(new Tally(ManagedJob.of(job.build()), List.of()), 12);

    assertThat(pod.getMetadata().getGenerateName()).hasSize(58).endsWith("j-12-");
  }

  @ParameterizedTest
  @CsvSource({
    ", 0,",
    "Failed index=0 failures=1 ignored=2, 2, 2",
    "Failed index=0 failures=1 exit=42, 1, 1",
    "Failed index=1 failures=1, 0,"
  })
  void aReplacementCarriesItsIndexsFailures(String earlier, String counted, String ignored) {
    V1.Pod pod =
        DesiredPods.of(Samples.of("indexed=2 backoffLimitPerIndex: 3 on42=Ignore", "", earlier), 0);

    assertThat(pod.getMetadata().getAnnotationsMap().get(JobPod.FAILURE_COUNT)).isEqualTo(counted);
    assertThat(pod.getMetadata().getAnnotationsMap().get(JobPod.IGNORED_COUNT)).isEqualTo(ignored);
  }
}
