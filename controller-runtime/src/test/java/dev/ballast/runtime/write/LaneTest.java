package dev.ballast.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.ballast.api.client.ApiException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LaneTest {
  private long now;
  private int sent;
  private int recoveries;
  private final Lane lane = new Lane("create pods in ns", () -> now, () -> recoveries++);

  private ApiException send(String workload, int code) {
    return catchThrowableOfType(
        ApiException.class,
        () ->
            lane.pass(
                workload,
                () -> {
                  sent++;
                  if (code != 201) {
                    throw new ApiException(
                        code, "", "failed calling webhook \"inject.example.com\"");
                  }
                  return code;
                }));
  }

  private void send(int times, String workload, int code) {
    for (int n = 0; n < times; n++) {
      send(workload, code);
    }
  }

  @Test
  void scatteredFailuresAndRefusalsOpenNothing() {
    for (int round = 0; round < 5; round++) {
      send(Lane.RUN_OF_FAILURES - 1, "web", 500);
      send("web", 201);
    }
    send(50, "web", 403);
    assertThat(lane.isOpen()).isFalse();
  }

  @Test
  void aRunOfFailuresHoldsTheWorkloadInTheServersOwnWords() {
    send(Lane.RUN_OF_FAILURES, "web", 500);
    assertThat(send("web", 201))
        .hasMessageContaining("inject.example.com")
        .matches(ApiException::isTransient);
    assertThat(sent).isEqualTo(Lane.RUN_OF_FAILURES);
  }

  @Test
  void aWorkloadThatTheWebhookDoesNotInterceptIsNotHeld() {
    send(Lane.RUN_OF_FAILURES, "web", 500);
    assertThat(send("exempt", 201)).isNull();
    assertThat(lane.isOpen()).isTrue();
  }

  @Test
  void aBreakerClosesOnceTheWorkloadsThatFailedHaveStoppedAsking() {
    send(Lane.RUN_OF_FAILURES, "deleted", 500);
    now += Duration.ofMinutes(3).toNanos();
    send("other", 201);
    assertThat(lane.isOpen()).isFalse();

    send("other", 500);
    assertThat(lane.isOpen()).isFalse();
  }

  @Test
  void aBreakerStaysOpenWhileAWorkloadThatFailedGoesOnAsking() {
    send(Lane.RUN_OF_FAILURES, "web", 500);
    send("api", 500);
    for (int minute = 0; minute < 10; minute++) {
      now += Duration.ofMinutes(1).toNanos();
      send("web", 500);
      assertThat(send("api", 201).reason()).isEqualTo("CircuitOpen");
    }
    assertThat(lane.isOpen()).isTrue();
  }

  @Test
  void oneProbeASecondFindsTheCureAndWakesTheRest() {
    send(Lane.RUN_OF_FAILURES, "web", 500);
    now += Lane.PROBE_INTERVAL.toNanos();
    send(10, "web", 500);
    assertThat(sent).isEqualTo(Lane.RUN_OF_FAILURES + 1);
    now += Lane.PROBE_INTERVAL.toNanos();
    assertThat(send("web", 201)).isNull();
    assertThat(lane.isOpen()).isFalse();
    assertThat(recoveries).isEqualTo(1);
  }
}
