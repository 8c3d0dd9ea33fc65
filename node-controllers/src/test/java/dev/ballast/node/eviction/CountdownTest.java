package dev.ballast.node.eviction;

import static dev.ballast.node.Samples.pod;
import static dev.ballast.node.Samples.taints;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.Resident;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountdownTest {
  private static final Inheritance NOTHING = new Inheritance(Set.of(), Instant.EPOCH);

  private static NodeTaint taint(String name) {
    return new NodeTaint("node.kubernetes.io/" + name, "", "NoExecute", null);
  }

  /** From words such as {@code a=60}; with no number it is for ever. */
  private static Resident tolerating(String words) {
    return pod(
        Stream.of(words.split(" "))
            .map(word -> word.split("=", -1))
            .map(it ->
                "tolerations {key: 'node.kubernetes.io/%s' operator: 'Exists' %s}"
                    .formatted(it[0], it.length > 1 ? "tolerationSeconds: " + it[1] : ""))
            .collect(Collectors.joining(" ", "spec {", "}")));
  }

  private static Countdown next(Countdown last, String tolerations, String taints, long second) {
    List<NodeTaint> all =
        Stream.of(taints.split("\\+"))
            .filter(it -> !it.equals("-"))
            .map(CountdownTest::taint)
            .toList();
    return last.next(tolerating(tolerations), all, NOTHING, Instant.ofEpochSecond(second));
  }

  private static long deadline(Countdown countdown) {
    return countdown.deadline().map(it -> it.time().getEpochSecond()).orElse(-1L);
  }

  /** The node's taints are given at 0 s, 10 s, 20 s and so on. A deadline of -1 is none. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          b                             | a                                     | 0
          a=-5                          | a                                     | 0
          a                             | a a                                   | -1
          a=60 a=5                      | a                                     | 60
          a=9223372036854775807         | a                                     | 31536000000
          a=60 b=5                      | a a+b                                 | 15
          a=15 b=60                     | a a+b b                               | 70
          a=60                          | a - a                                 | 80
          a b=60                        | a a a+b                               | 80
          not-ready=60 unreachable=60   | not-ready unreachable not-ready       | 60
          not-ready=60 unreachable=600  | not-ready not-ready+unreachable unreachable | 60
          not-ready=600 unreachable=60  | not-ready unreachable                 | 600
          not-ready=60 unreachable      | not-ready unreachable                 | -1
          not-ready=60 unreachable      | not-ready unreachable not-ready       | 80
          not-ready=60                  | not-ready unreachable                 | 10
          """)
  void eachTaintHasItsOwnClockButTheTwoOfHealthShareADeadline(
      String tolerations, String history, long deadline) {
    Countdown countdown = Countdown.NONE;
    String[] steps = history.split(" ", -1);
    for (int step = 0; step < steps.length; step++) {
      countdown = next(countdown, tolerations, steps[step], 10L * step);
    }
    assertThat(deadline(countdown)).isEqualTo(deadline);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a=60 | a=600 | 600
          a=60 | a     | -1
          a=60 | a=20  | 20
          a    | a=20  | 30
          """)
  void anEditedTolerationCounts(String before, String after, long deadline) {
    assertThat(deadline(next(next(Countdown.NONE, before, "a", 0), after, "a", 10)))
        .isEqualTo(deadline);
  }

  /** The term begins at 1000 s, and its first grace period ends at 1050 s. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          900  | 1   | 300 | 1200
          900  | 950 | 300 | 1250
          100  | 1   | 300 | 1050
          100  | 1   | 0   | 1050
          | 1   | 300 | 1300
          5000 | 1   | 300 | 1300
          """)
  void aTaintThatIsOlderThanTheTermIsTimedFromWhenItMetThePod(
      Long added, long scheduled, int tolerated, long deadline) {
    var taint =
        new NodeTaint("a", "", "NoExecute", added == null ? null : Instant.ofEpochSecond(added));
    Resident pod =
        pod(
            "spec {tolerations {operator: 'Exists' tolerationSeconds: %d}} status {conditions {type: 'PodScheduled' lastTransitionTime {seconds: %d}}}"
                .formatted(tolerated, scheduled));
    var inheritance = new Inheritance(Set.of(taint), Instant.ofEpochSecond(1050));

    assertThat(
            deadline(
                Countdown.NONE.next(pod, List.of(taint), inheritance, Instant.ofEpochSecond(1000))))
        .isEqualTo(deadline);
  }

  @Property(tries = 200, seed = "18")
  void aDeadlineIsAlwaysThatOfATaintThatHasBeenThereSinceItsClockStarted(@ForAll Random random) {
    Map<String, Integer> seconds = Map.of("a", random.nextInt(100), "b", random.nextInt(100));
    Map<String, Long> since = new HashMap<>();
    Countdown countdown = Countdown.NONE;
    for (long now = 0; now < 200; now += 10) {
      String toggled = random.nextBoolean() ? "a" : "b";
      if (since.remove(toggled) == null) {
        since.put(toggled, now);
      }
      String taints = since.isEmpty() ? "-" : String.join("+", since.keySet());
      countdown = next(countdown, "a=" + seconds.get("a") + " b=" + seconds.get("b"), taints, now);

      assertThat(deadline(countdown))
          .isEqualTo(
              since.entrySet().stream()
                  .mapToLong(it -> it.getValue() + seconds.get(it.getKey()))
                  .min()
                  .orElse(-1));
    }
  }
}
