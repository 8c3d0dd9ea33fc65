package dev.ballast.hpa.scaling;

import static dev.ballast.hpa.Fixtures.quantity;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1.PodSpec;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PodLevelRequestsTest {
  private final PodSpec.Builder spec = PodSpec.newBuilder().putOverhead("cpu", quantity("250m"));

  @Test
  void theOverheadCountsOnlyBesidePodLevelRequests() {
    spec.addContainersBuilder().getResourcesBuilder().putRequests("cpu", quantity("100m"));
    assertThat(PodLevelRequests.reserved(spec.build())).isEmpty();

    spec.getResourcesBuilder().putRequests("cpu", quantity("1"));
    assertThat(PodLevelRequests.reserved(spec.build())).isEqualTo(Map.of("cpu", "1250m"));
  }

  @Test
  void aResourceThatThePodLeavesOutIsItsContainersPeak() {
    spec.getResourcesBuilder().putRequests("memory", quantity("1k"));
    spec.addInitContainersBuilder()
        .setRestartPolicy("Always")
        .getResourcesBuilder()
        .putRequests("cpu", quantity("50m"));
    spec.addContainersBuilder().getResourcesBuilder().putRequests("cpu", quantity("100m"));
    spec.addContainersBuilder().setName("without-requests");
    assertThat(PodLevelRequests.reserved(spec.build())).containsEntry("cpu", "400m");

    spec.addInitContainersBuilder().getResourcesBuilder().putRequests("cpu", quantity("500m"));
    assertThat(PodLevelRequests.reserved(spec.build())).containsEntry("cpu", "800m");
  }
}
