package dev.ballast.apps.statefulset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Result;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Pod;
import dev.ballast.support.KubernetesJson;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailedPodsTest {
  private FailedPods failed = new FailedPods(Duration.ofSeconds(5));
  private final List<Long> waits = new ArrayList<>();
  private Instant now = Samples.NOW;

  @Test
  void anOrdinalsWaitDoublesUpToTheLimit() {
    for (int n = 0; n < 5; n++) {
      Pod pod = see("a", "0ax");
      assertThat(failed.isBackingOff(pod, now)).isTrue();
      assertThat(failed.nextEnd(now)).isEqualTo(Result.againAt(now.plusSeconds(waits.getLast())));
      now = now.plusSeconds(waits.getLast());
      assertThat(failed.isBackingOff(pod, now)).isFalse();
    }
    assertThat(waits).containsExactly(1L, 2L, 4L, 5L, 5L);
  }

  @Test
  void anotherOrdinalANewTemplateAndAReadyPodEachStartAfresh() {
    for (String step : List.of("a 0ax", "a 0ax", "a 1ax", "b 0bx", "b 0b", "b 0bx")) {
      see(step.substring(0, 1), step.substring(2));
      now = now.plusSeconds(10);
    }
    assertThat(waits).containsExactly(1L, 2L, 1L, 1L, 1L);
  }

  @Test
  void aPodThatRanForLongIsReplacedAtOnce() {
    Replicas replicas = Samples.replicas("1", "aa", "0ax");
    failed.observe(replicas, (_, wait) -> waits.add(wait.toSeconds()));

    assertThat(failed.isBackingOff(replicas.pods().get(0), now)).isFalse();
  }

  @Test
  void aLimitOfZeroTurnsItOff() {
    failed = new FailedPods(Duration.ZERO);

    assertThat(failed.isBackingOff(see("a", "0ax"), now)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"state\": {\"waiting\": {}}} | false", "{\"state\": {\"running\": {}}} | true",
        "{\"state\": {\"terminated\": {}}} | true", "{\"lastState\": {\"terminated\": {}}} | true"
      })
  void anInitContainerCountsAsAStart(String container, boolean started) {
    Json status = Json.parse("{\"initContainerStatuses\": [" + container + "]}");

    assertThat(
            StuckPods.hasStarted(
                KubernetesJson.toModel(status, V1.PodStatus.getDefaultInstance()).orElseThrow()))
        .isEqualTo(started);
  }

  private Pod see(String update, String text) {
    Pod pod = Samples.pod(text, now);
    failed.observe(
        Replicas.of(Samples.set("2"), List.of(pod), "a", update, now),
        (_, wait) -> waits.add(wait.toSeconds()));
    return pod;
  }
}
