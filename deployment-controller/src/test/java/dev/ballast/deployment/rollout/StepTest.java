package dev.ballast.deployment.rollout;

import static dev.ballast.deployment.rollout.Samples.deployment;
import static dev.ballast.deployment.rollout.Samples.revision;
import static dev.ballast.deployment.rollout.Samples.rollout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.ballast.api.Events;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import io.kubernetes.client.proto.V1Apps.Deployment;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  private final ReplicaSets sets = mock();
  private final RolloutMemory memory = new RolloutMemory();
  private final Map<Integer, Integer> sizes = new HashMap<>();

  @BeforeEach
  void recordSizes() {
    when(sets.resize(any(), anyInt(), anyInt(), any()))
        .thenAnswer(call -> {
          sizes.put(call.getArgument(1), call.getArgument(2));
          return call.getArgument(0);
        });
  }

  @Test
  void aPodThatNeverStartsHoldsItsBatchsStepForHalfASecond() {
    Deployment.Builder deployment = deployment(4);
    deployment
        .getSpecBuilder()
        .getStrategyBuilder()
        .getRollingUpdateBuilder()
        .getMaxUnavailableBuilder()
        .setStrVal("50%");
    deployment.getStatusBuilder().setObservedGeneration(1);
    Rollout rollout = rollout(deployment, revision(1, 2, 2), revision(2, 2, 1));
    Instant due = NOW.plusMillis(500);

    assertThat(take(rollout, false, NOW)).isEqualTo(Result.againAt(due));
    assertThat(sizes).containsEntry(0, 2);

    take(rollout, false, due);
    assertThat(sizes).containsEntry(0, 1);
  }

  @Test
  void whilePodsAreInDoubtARolloutStandsStillAndLooksAgain() {
    Rollout rollout = rollout(deployment(4), revision(1, 4, 4), revision(2, 0, 0));

    assertThat(take(rollout, true, NOW)).isEqualTo(Result.againAt(NOW.plusSeconds(1)));
    assertThat(sizes).isEmpty();
  }

  @Test
  void whilePodsAreInDoubtScalingGoesOn() {
    Revision four = revision(1, 4, 4);
    var sized = DesiredReplicaSets.sized(four.set(), rollout(deployment(4), four), 4);

    take(rollout(deployment(9), four.rewritten(sized)), true, NOW);

    assertThat(sizes).containsEntry(0, 9);
  }

  @ParameterizedTest
  @CsvSource({
    "409, Conflict, false",
    "404, NotFound, false",
    "503, ServiceUnavailable, false",
    "403, Forbidden, true"
  })
  void aPassingFaultOfAResizeIsNoReplicaFailure(int code, String reason, boolean reported) {
    doThrow(new ApiException(code, reason, "no"))
        .when(sets)
        .resize(any(), anyInt(), anyInt(), any());
    var step =
        new Step(rollout(deployment(4), revision(1, 4, 4), revision(2, 0, 0)), sets, memory, NOW);

    assertThatThrownBy(() -> step.take(false)).isInstanceOf(ApiException.class);

    assertThat(step.outcome() instanceof StepOutcome.UpdateRefused).isEqualTo(reported);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "an empty set of the history, 0, 9, 0",
    "a set that is up to date, 4, 4, 0",
    "a stale one, 4, 9, 1"
  })
  void onlyAnActiveSetHasItsDesiredReplicasRewrittenAndOnlyOnce(
      String which, int size, int sizedFor, int writes) {
    Writer writer = mock();
    when(writer.update(any(), any())).thenAnswer(call -> call.getArgument(1));
    Events events = mock();
    var real = new ReplicaSets(mock(), writer, events);
    Revision old = revision(1, size, size);
    old = old.rewritten(DesiredReplicaSets.sized(old.set(), rollout(deployment(sizedFor)), size));

    Rollout once = real.resize(rollout(deployment(4), old, revision(2, 0, 0)), 0, size, "");
    real.resize(once, 0, size, "");

    verify(writer, times(writes).description(which)).update(any(), any());
    verifyNoInteractions(events);
  }

  private Result take(Rollout rollout, boolean podsInDoubt, Instant now) {
    var step = new Step(rollout, sets, memory, now);
    step.take(podsInDoubt);
    return step.wake();
  }
}
