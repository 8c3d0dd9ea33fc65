package dev.ballast.apps.daemonset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HeldRolloutTest {
  private final HeldRollout held = new HeldRollout();
  private final List<String> warnings = new ArrayList<>();

  @Test
  void aNodeThatIsDownIsNamedAtOnceAndOnce() {
    review("n S:ot o", true, 0, 10);

    assertThat(warnings)
        .containsExactly(
            "The rollout waits for node 1 (the node is not ready, and pod 1a is terminating)");
  }

  @Test
  void aLiveNodeHasAMinuteAndMinReadySeconds() {
    review("n- o", false, 0, 70);
    assertThat(warnings).isEmpty();

    review("n- o", false, 75);
    assertThat(warnings).containsExactly("The rollout waits for node 0 (pod 0a is not ready)");
  }

  @Test
  void aPodThatOutstaysItsGraceIsNamedEvenIfItIsTheLast() {
    review("n ot", false, 40);

    assertThat(warnings).containsExactly("The rollout waits for node 1 (pod 1a is terminating)");
  }

  @Test
  void aDeadNodeHoldsNothingWhenThereIsNoRollout() {
    review("n- n", true, 0, 600);

    assertThat(warnings).isEmpty();
  }

  private void review(String nodes, boolean down, int... seconds) {
    var node = new DaemonNode(Metadata.of(Json.EMPTY), List.of(), down);
    for (int second : seconds) {
      held.review(
          Samples.ledger("0/1", nodes),
          _ -> Optional.of(node),
          Samples.NOW.plusSeconds(second),
          warnings::add);
    }
  }
}
