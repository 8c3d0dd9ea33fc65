package dev.ballast.hpa.scaling;

import static dev.ballast.hpa.Fixtures.NOW;
import static dev.ballast.hpa.Fixtures.SETTINGS;
import static dev.ballast.hpa.Fixtures.autoscaler;
import static dev.ballast.hpa.Fixtures.demand;
import static dev.ballast.hpa.Fixtures.external;
import static dev.ballast.hpa.Fixtures.quantity;
import static dev.ballast.hpa.Fixtures.readyPods;
import static dev.ballast.hpa.Fixtures.series;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Timestamps;
import dev.ballast.hpa.metrics.Metric;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionTest {
  private static ScaleOutcome firstLook(
      HorizontalPodAutoscaler autoscaler, int current, String queue) {
    Demand demand =
        demand(
            current, readyPods(current), autoscaler.getSpec().getMetricsList(), series(NOW, queue));
    return Decision.of(autoscaler, current, demand, History.NONE, SETTINGS, NOW).outcome();
  }

  /** Idle, in another manager's words and with its spelling of the value. */
  private static HorizontalPodAutoscaler idle(int min, int size) {
    var autoscaler = autoscaler(min, 10, external("10k"));
    var status = autoscaler.getStatusBuilder().setCurrentReplicas(size).setDesiredReplicas(size);
    status
        .addConditionsBuilder()
        .setType("AbleToScale")
        .setStatus("True")
        .setReason("ReadyForNewScale")
        .setMessage("a");
    status
        .addConditionsBuilder()
        .setType("ScalingActive")
        .setStatus("True")
        .setReason("ValidMetricFound")
        .setMessage("b");
    status
        .addConditionsBuilder()
        .setType("ScalingLimited")
        .setStatus("True")
        .setReason("TooFewReplicas")
        .setMessage("c");
    status.addCurrentMetrics(
        new Metric(external("10k"))
            .status(MetricValueStatus.newBuilder().setAverageValue(quantity("1k")).build()));
    return autoscaler.build();
  }

  private static Optional<Pace> paceAfter(
      HorizontalPodAutoscaler autoscaler, ScaleOutcome outcome) {
    return Statuses.pace(
        autoscaler.getStatus(), Statuses.after(autoscaler.getStatus(), outcome, List.of(), NOW));
  }

  @Test
  void aNewLeaderDoesNotScaleDownAtOnce() {
    ScaleOutcome outcome = firstLook(idle(2, 8), 8, "3k");

    assertThat(outcome.desired()).hasValue(8);
    assertThat(outcome.conditions()).contains(Condition.DOWN_STABILIZED);
  }

  @Test
  void takingOverAnIdleAutoscalerWritesNothing() {
    assertThat(paceAfter(idle(3, 3), firstLook(idle(3, 3), 3, "3k"))).isEmpty();
  }

  @Test
  void aReadingAloneWaitsForRoomButAnOutcomeDoesNot() {
    assertThat(paceAfter(idle(3, 3), firstLook(idle(3, 3), 3, "4k")))
        .contains(Pace.WHEN_THERE_IS_ROOM);
    assertThat(paceAfter(idle(3, 3), firstLook(idle(3, 3), 3, "50k").carriedOut()))
        .contains(Pace.NOW);
  }

  @Test
  void aNewCauseChangesTheMessageButNotTheTransitionTime() {
    ScaleOutcome first = ScaleOutcome.noTarget("not found");
    var before = Statuses.after(idle(3, 3).getStatus(), first, List.of(), NOW);
    var after =
        Statuses.after(
            before, ScaleOutcome.noTarget("forbidden"), first.conditions(), NOW.plusSeconds(60));

    assertThat(after.getConditions(0).getMessage()).contains("forbidden");
    assertThat(after.getConditions(0).getLastTransitionTime()).isEqualTo(Timestamps.of(NOW));
  }

  @Test
  void aRefusedWriteLeavesTheDesiredSizeAndTheLastScaleTime() {
    var status =
        Statuses.after(
            idle(3, 3).getStatus(),
            firstLook(idle(3, 3), 3, "50k").refused("denied"),
            List.of(),
            NOW);

    assertThat(status.getDesiredReplicas()).isEqualTo(3);
    assertThat(status.hasLastScaleTime()).isFalse();
    assertThat(status.getConditions(0).getReason()).isEqualTo("FailedUpdateScale");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 3", "11, 10"})
  void aTargetOutOfRangeGoesToTheBoundUnlessItIsOff(int current, int desired) {
    assertThat(ScaleOutcome.byRange(autoscaler(3, 10).getSpec(), current).orElseThrow().desired())
        .hasValue(desired);
  }
}
