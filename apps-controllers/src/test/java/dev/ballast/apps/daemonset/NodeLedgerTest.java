package dev.ballast.apps.daemonset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Result;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeLedgerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0/1      | _ n S:_ E:_  | +0
          0/1      | S:n E:n E:nt | -1a
          0/1      | G:n G:n?     | -1a
          0/1      | n+n n?+n o+n | -0b -1a -2b
          0/1      | nt nxt       | +1
          0/1      | nx           | -0a
          1/0      | nt           | +0
          1/0      | nx           | -0a
          1/0      | o+n- o+n~    | nothing
          1/0      | o+n o-+n-    | -0a -1a
          1/0      | o+o+n-       | -0b
          OnDelete | o+n          | -0b
          """)
  void eachNodeGetsOnePod(String strategy, String nodes, String expected) {
    NodeLedger ledger = Samples.ledger(strategy, nodes);

    assertThat(Samples.describe(ledger.lacking(9), ledger.surplus(9))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # desired, current, ready, available, updated, misscheduled
          n g o _          | 4 3 3 3 2 0
          n- n~ nt nxt     | 4 3 2 1 3 0
          o+n- n?+o        | 2 2 2 2 0 0
          S:n E:nt S:_ G:n | 0 0 0 0 0 2
          """)
  void theStatusCountsNodesByTheirOldestPods(String nodes, String expected) {
    assertThat(Samples.ledger("1/0", nodes).counts().toString().replaceAll("\\D+", " ").strip())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0/1", "1/0"})
  void aFailedPodHoldsItsOwnNodeAloneUntilTheBackoffEnds(String strategy) {
    NodeLedger ledger = Samples.ledger(strategy, "_ _");
    Instant end = Samples.NOW.plusSeconds(4);
    Samples.put(ledger, 0, "nx", end, Samples.NOW);

    assertThat(Samples.describe(ledger.lacking(9), ledger.surplus(9))).isEqualTo("+1");
    assertThat(ledger.nextDue()).isEqualTo(Result.againAt(end));
    assertThat(ledger.due(end)).containsExactly("0");
    Samples.put(ledger, 0, "nx", end, end);
    assertThat(Samples.describe(List.of(), ledger.surplus(9))).isEqualTo("-0a");
  }

  @Test
  void aNodesBackoffDoublesToFifteenMinutes() {
    var set = new TrackedSet(Samples.set("0/1"), null);
    List<Long> waits = new ArrayList<>();
    for (Instant now = Samples.NOW; waits.size() < 12; now = set.backoffEnd("bad")) {
      set.backOff(List.of("bad"), now);
      waits.add(now.until(set.backoffEnd("bad")).toSeconds());
    }

    assertThat(waits).startsWith(1L, 2L, 4L).endsWith(512L, 900L, 900L);
    assertThat(set.backoffEnd("good")).isBefore(Samples.NOW);
  }

  @ParameterizedTest
  @CsvSource({"0, 4", "120, 4", "121, 1"})
  void aPodThatKeepsFailingWithinTwoMinutesKeepsItsNodesBackoff(int lasted, long wait) {
    var set = new TrackedSet(Samples.set("0/1"), null);
    set.backOff(List.of("bad"), Samples.NOW);
    set.backOff(List.of("bad"), set.backoffEnd("bad"));
    Instant failure = set.backoffEnd("bad").plusSeconds(lasted);

    set.backOff(List.of("bad"), failure);

    assertThat(failure.until(set.backoffEnd("bad"))).hasSeconds(wait);
  }

  @Property(seed = "1", tries = 200)
  void runningTotalsEqualAFreshCount(@ForAll long seed) {
    var dice = new Random(seed);
    List<String> states =
        List.of("_", "o", "n", "o~", "n-", "ot", "nx", "o+n-", "n+n", "S:o", "E:n", "G:n?", "G:_");
    String[] nodes = {"_", "_", "_", "_"};
    NodeLedger kept = Samples.ledger("1/0", String.join(" ", nodes));
    for (int n = 0; n < 30; n++) {
      int node = dice.nextInt(nodes.length);
      nodes[node] = states.get(dice.nextInt(states.size()));
      Samples.put(kept, node, nodes[node], Instant.EPOCH, Samples.NOW);
    }

    assertThat(totals(kept)).isEqualTo(totals(Samples.ledger("1/0", String.join(" ", nodes))));
  }

  private static List<Object> totals(NodeLedger it) {
    var stages =
        Stream.of(Stage.values())
            .map(stage -> List.of(it.desired(stage), it.undesired(stage)))
            .toList();
    return List.of(
        it.counts(),
        it.serving(),
        it.lacking(9),
        it.surplus(9),
        it.nextDue(),
        it.hasPodsOf("o"),
        stages);
  }
}
