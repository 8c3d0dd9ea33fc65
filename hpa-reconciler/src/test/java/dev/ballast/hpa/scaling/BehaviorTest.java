package dev.ballast.hpa.scaling;

import static dev.ballast.hpa.Fixtures.NOW;
import static dev.ballast.hpa.Fixtures.autoscaler;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.GoDuration;
import io.kubernetes.client.proto.V2Autoscaling.HPAScalingRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BehaviorTest {
  /** Such as "Min 60s Pods:4/60 Percent:10/60": the selection, the window, then policies. */
  private static HPAScalingRules rules(String text) {
    String[] words = text.split(" ", -1);
    var rules = HPAScalingRules.newBuilder().setSelectPolicy(words[0]);
    if (!words[1].equals("-")) {
      rules.setStabilizationWindowSeconds((int) GoDuration.parse(words[1]).toSeconds());
    }
    Arrays.stream(words)
        .skip(2)
        .map(word -> word.split("[:/]", -1))
        .forEach(it ->
            rules
                .addPoliciesBuilder()
                .setType(it[0])
                .setValue(Integer.parseInt(it[1]))
                .setPeriodSeconds(Integer.parseInt(it[2])));
    return rules.build();
  }

  /** The steps taken on proposals that come 30 s apart. */
  private static List<Behavior.Step> run(
      String up, String down, int start, List<Integer> proposals) {
    var spec = autoscaler(2, 100).getSpecBuilder();
    if (up != null || down != null) {
      spec.getBehaviorBuilder()
          .setScaleUp(rules(up == null ? "Max 0s Pods:4/15 Percent:100/15" : up))
          .setScaleDown(rules(down == null ? "Max - Percent:100/15" : down));
    }
    var behavior = new Behavior(spec.build(), Duration.ofSeconds(75));
    List<Behavior.Step> steps = new ArrayList<>();
    History history = History.NONE;
    int current = start;
    for (int proposal : proposals) {
      Instant now = NOW.plusSeconds(30L * steps.size());
      Behavior.Step step = behavior.step(current, proposal, history, now);
      history =
          history.proposed(proposal, behavior.memory(), now).scaled(step.replicas() - current, now);
      current = step.replicas();
      steps.add(step);
    }
    return steps;
  }

  private static List<Integer> numbers(String text) {
    return Arrays.stream(text.split(" ", -1)).map(Integer::valueOf).toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          without behavior it doubles        |                     |                                  | 2  | 50 50 50       | 4 8 16         | ScaleUpLimit
          the default behavior adds 4 first  |                     | Max - Percent:100/15             | 2  | 50 50 50       | 6 12 24        | ScaleUpLimit
          the range caps                     |                     |                                  | 60 | 500            | 100            | TooManyReplicas
          the range floors                   |                     |                                  | 60 | 0              | 2              | TooFewReplicas
          the flag is the window             |                     |                                  | 9  | 9 5 3 3 3      | 9 9 9 5 3      | DesiredWithinRange
          also under a behavior with none    |                     | Max - Percent:100/15             | 9  | 9 5 3 3 3      | 9 9 9 5 3      | DesiredWithinRange
          an up window takes the lowest      | Max 45s Pods:50/15  |                                  | 4  | 4 9 7 9        | 4 4 7 7        | DesiredWithinRange
          the manual: 80 goes to 72, then 64 |                     | Max 0s Pods:4/60 Percent:10/60   | 80 | 10 10 10       | 72 72 64       | ScaleDownLimit
          the manual: below 40 it is 4 pods  |                     | Max 0s Pods:4/60 Percent:10/60   | 30 | 10             | 26             | ScaleDownLimit
          the manual: Min allows 5 at most   |                     | Min 0s Percent:10/60 Pods:5/60   | 80 | 10             | 75             | ScaleDownLimit
          the manual: Disabled               |                     | Disabled 0s Pods:4/60            | 80 | 10             | 80             | ScaleDownLimit
          a period keeps its unspent room    |                     | Max 0s Percent:10/60             | 80 | 76 10          | 76 72          | ScaleDownLimit
          percentages are doubles            | Max 0s Percent:10/60|                                  | 50 | 90 90          | 56 56          | ScaleUpLimit
          a fall gives room to rise          | Max 0s Pods:2/120   | Max 0s Percent:100/15            | 10 | 5 90           | 5 12           | ScaleUpLimit
          a huge policy does not overflow    | Max 0s Pods:2147483647/15 |                            | 10 | 90             | 90             | DesiredWithinRange
          """)
  void sizesFollowWindowsAndPolicies(
      String name,
      String up,
      String down,
      int start,
      String proposals,
      String sizes,
      String limit) {
    List<Behavior.Step> steps = run(up, down, start, numbers(proposals));

    assertThat(steps).extracting(Behavior.Step::replicas).isEqualTo(numbers(sizes));
    assertThat(steps.getLast().limited().reason()).isEqualTo(limit);
  }

  @Test
  void theConditionNamesTheWindowThatHolds() {
    assertThat(run("Max 45s Pods:50/15", null, 4, List.of(4, 9, 2)))
        .extracting(step -> step.stabilized().reason())
        .containsExactly("ReadyForNewScale", "ScaleUpStabilized", "ScaleDownStabilized");
  }

  @Property(seed = "6", tries = 200)
  void aStepStaysInRangeAndNeverOvershoots(
      @ForAll @IntRange(min = 2, max = 100) int start,
      @ForAll @Size(max = 12) List<@IntRange(max = 150) Integer> proposals) {
    var steps =
        run(
            "Min 45s Pods:7/90 Percent:30/60",
            "Max 70s Pods:3/60 Percent:20/120",
            start,
            proposals);
    int current = start;
    for (int i = 0; i < steps.size(); i++) {
      int wanted = Math.clamp(proposals.get(i), 2, 100);
      assertThat(steps.get(i).replicas())
          .isBetween(Math.min(current, wanted), Math.max(current, wanted));
      current = steps.get(i).replicas();
    }
  }
}
