package dev.ballast.apps.daemonset;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollingUpdateTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0/1      | o o o    | -0a
          0/34%    | o o o    | -0a -1a
          0/1      | n- o o   | nothing
          0/1      | n~ o o   | nothing
          0/1      | ot o o   | nothing
          0/1      | S:ot o o | nothing
          0/2      | _ o o    | nothing
          0/1      | o o- o-  | -1a -2a
          0/1      | S:o o    | -1a
          0/1      | S:o n    | -0a
          0/1      | g n      | nothing
          0/0      | o o      | -0a
          OnDelete | o o-     | nothing
          """)
  void withoutSurgeNodesGoWithoutWithinTheBound(String strategy, String nodes, String expected) {
    RollingUpdate step = RollingUpdate.next(Samples.ledger(strategy, nodes), 9, 9);

    assertThat(Samples.describe(step.create(), step.delete())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0/2 | o~ o~ o~ o~  | -0a -1a
          0/2 | n~ n- o~ o~  | nothing
          0/2 | o~ o o       | -0a -1a
          0/1 | o~ o~ o      | -0a
          # A fix need not wait for the young pod of a bad template, nor for unready ones.
          0/1 | o o o~       | -2a
          0/1 | o- o- o~     | -0a -1a
          1/0 | S:o~ S:o~ n- | nothing
          1/0 | S:o~ S:o~ n  | -0a -1a
          """)
  void youngPodsKeepServing(String strategy, String nodes, String expected) {
    RollingUpdate step = RollingUpdate.next(Samples.ledger(strategy, nodes), 9, 9);

    assertThat(Samples.describe(step.create(), step.delete())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1/0   | o o o        | +0
          30%/0 | o o o o o    | +0 +1
          1/0   | o+n- o o     | nothing
          1/0   | ot+n o o     | +1
          1/0   | o+n- o- o~ o | +1 +2
          1/0   | S:o n-       | nothing
          1/0   | S:o S:o n n- | -0a
          1/0   | S:o- n-      | -0a
          """)
  void withSurgeANewPodStartsBesideTheOld(String strategy, String nodes, String expected) {
    RollingUpdate step = RollingUpdate.next(Samples.ledger(strategy, nodes), 9, 9);

    assertThat(Samples.describe(step.create(), step.delete())).isEqualTo(expected);
  }

  @Test
  void aStepKeepsToTheBurst() {
    assertThat(RollingUpdate.next(Samples.ledger("0/100%", "o- o~ o o"), 0, 3).delete()).hasSize(3);
  }

  @Property(seed = "1", tries = 300)
  void readyNodesNeverFallBelowTheBoundAndTheRolloutEnds(@ForAll long seed) {
    var dice = new Random(seed);
    int bound = 1 + dice.nextInt(3);
    boolean surge = dice.nextBoolean();
    String[] nodes =
        dice.ints(1 + dice.nextInt(7), 0, 2)
            .mapToObj(n -> n == 0 ? "o" : "o~")
            .toArray(String[]::new);
    for (int round = 0; round < 1000; round++) {
      NodeLedger ledger =
          Samples.ledger(surge ? bound + "/0" : "0/" + bound, String.join(" ", nodes));
      if (Stream.of(nodes).allMatch("n"::equals)) {
        return;
      }
      long without = Stream.of(nodes).filter(it -> !it.matches("(.*\\+)?[on]~?(\\+.*)?")).count();
      assertThat(without).as(String.join(" ", nodes)).isLessThanOrEqualTo(surge ? 0 : bound);
      RollingUpdate step = RollingUpdate.next(ledger, 9, 9);
      Stream.concat(ledger.lacking(9).stream(), step.create().stream())
          .map(Integer::valueOf)
          .forEach(n -> nodes[n] = nodes[n].equals("_") ? "n-" : nodes[n] + "+n-");
      Stream.concat(ledger.surplus(9).stream(), step.delete().stream())
          .map(pod -> Integer.valueOf(pod.node()))
          .forEach(n -> nodes[n] = nodes[n].replaceFirst("o~?", "ot"));
      int n = dice.nextInt(nodes.length);
      nodes[n] =
          nodes[n].replace("ot+", "").replace("ot", "_").replace("n~", "n").replace("n-", "n~");
    }
    throw new AssertionError("still at " + String.join(" ", nodes));
  }
}
