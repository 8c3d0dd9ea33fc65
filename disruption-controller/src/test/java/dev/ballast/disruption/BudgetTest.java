package dev.ballast.disruption;

import static dev.ballast.disruption.Samples.LONG_AGO;
import static dev.ballast.disruption.Samples.NOW;
import static dev.ballast.disruption.Samples.assess;
import static dev.ballast.disruption.Samples.budget;
import static dev.ballast.disruption.Samples.pod;
import static dev.ballast.disruption.Samples.ready;
import static dev.ballast.disruption.Samples.scale;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudgetStatus;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  @ParameterizedTest(name = "{0} with {1} of {2} pods")
  @CsvSource({
    "min 2,    3,  9,  3,  2,  1",
    "min 5,    3,  9,  3,  5,  0",
    "min 50%,  5,  7,  7,  4,  1",
    "max 1,    4,  5,  5,  4,  0",
    "max 10%,  15, 15, 15, 13, 2",
    "max 9,    3,  3,  3,  0,  3",
    "max 100%, 3,  0,  0,  0,  0",
    "neither,  3,  3,  0,  0,  0",
  })
  void eachRuleGivesUpstreamsNumbers(
      String rule, int pods, int scale, int expected, int desired, int allowed) {
    var status = assess(budget(rule).build(), ready("set", pods), scale(scale), NOW).status();

    assertThat(numbers(status)).containsExactly(expected, desired, pods, allowed);
    assertThat(status.getConditions(0).getReason())
        .isEqualTo(allowed > 0 ? "SufficientPods" : "InsufficientPods");
  }

  @Test
  void aDeploymentCountsOnceAndPodsWithoutAControllerAreHealthyButNotExpected() {
    Budget budget =
        assess(
            budget("max 1").build(),
            all(ready("old", 2), ready("new", 2), ready("", 2)),
            scale(4),
            NOW);

    assertThat(numbers(budget.status())).containsExactly(4, 3, 6, 3);
    assertThat(budget.troubles()).containsExactly(Trouble.unmanaged(2));
  }

  @Test
  void aJobsPodIsNeitherExpectedNorHealthy() {
    Budget budget =
        assess(
            budget("min 50%").build(),
            all(ready("set", 4), ready("job", 1)),
            BudgetTest::jobOrDeployment,
            NOW);

    assertThat(numbers(budget.status())).containsExactly(4, 2, 4, 2);
    assertThat(budget.troubles()).containsExactly(Trouble.unscalable("Job", 1));
  }

  @ParameterizedTest(name = "{0} with {1} of 4 pods and 5 of a Job")
  @CsvSource({"max 1, 3, 0", "min 50%, 2, 0", "max 1, 0, 0", "max 100%, 0, 0", "min 7, 3, 1"})
  void aJobsPodsStandInForNoMissingReplicaUnlessTheRuleIsAPlainCount(
      String rule, int pods, int allowed) {
    Budget budget =
        assess(
            budget(rule).build(),
            all(ready("set", pods), ready("job", 5)),
            BudgetTest::jobOrDeployment,
            NOW);

    assertThat(budget.status().getDisruptionsAllowed()).isEqualTo(allowed);
  }

  @Test
  void underUpstreamsRuleAJobsPodClosesTheBudget() {
    var budget = budget("max 1").build();
    Rule rule = Rule.of(budget.getSpec());
    ExpectedPods expectation =
        ExpectedPods.of(
            rule, all(ready("set", 4), ready("job", 1)), BudgetTest::jobOrDeployment, false);

    assertThat(
            Budget.syncFailure(Budget.of(budget, rule, expectation, Evicted.NONE, NOW).status())
                .orElseThrow())
        .endsWith("Job job: no scale subresource");
  }

  @Test
  void aMissingOwnerClosesTheBudgetAndLeavesItsOtherNumbers() {
    var budget = budget("max 1");
    budget.setStatus(assess(budget.build(), ready("set", 4), scale(4), NOW).status());
    budget.getMetadataBuilder().setGeneration(2);

    var status =
        assess(budget.build(), all(ready("a", 1), ready("b", 1)), BudgetTest::missing, NOW)
            .status();

    assertThat(numbers(status)).containsExactly(4, 3, 4, 0);
    assertThat(status.getObservedGeneration()).isOne();
    assertThat(Budget.syncFailure(status).orElseThrow())
        .endsWith("2 owners of kind ReplicaSet: not found");
    assertThat(
            assess(budget.build(), all(ready("c", 7), ready("a", 2)), BudgetTest::missing, NOW)
                .status())
        .isEqualTo(status);
  }

  @Test
  void anEvictionCountsUntilItsPodIsDeletedOrReplacedOrTwoMinutesPass() {
    var budget = budget("min 1");
    for (String name : List.of("pending", "terminating", "gone", "replaced")) {
      budget.getStatusBuilder().putDisruptedPods(name, Timestamps.of(NOW.minusSeconds(10)));
    }
    budget.getStatusBuilder().putDisruptedPods("expired", Timestamps.of(NOW.minusSeconds(120)));
    List<Pod> pods =
        List.of(
            pod("pending", "", true, LONG_AGO, null),
            pod("terminating", "", true, LONG_AGO, NOW),
            pod("replaced", "", true, NOW.minusSeconds(9), null),
            pod("expired", "", true, LONG_AGO, null));

    Budget next = assess(budget.build(), pods, BudgetTest::missing, NOW);

    assertThat(next.status().getDisruptedPodsMap()).containsOnlyKeys("pending");
    assertThat(next.status().getCurrentHealthy()).isEqualTo(2);
    assertThat(next.nextExpiry(NOW)).hasValue(NOW.plusSeconds(110));
    assertThat(next.troubles()).containsExactly(Trouble.notDeleted(1));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "fewer disruptions,        max 2, 5, 5, 4, 5, URGENT",
    "more disruptions,         max 2, 4, 5, 5, 5, WITHIN_A_SECOND",
    "falling below the need,   max 1, 4, 5, 3, 5, URGENT",
    "reaching the need,        max 1, 3, 5, 4, 5, WITHIN_A_SECOND",
    "the need outgrowing pods, max 1, 4, 5, 4, 6, URGENT",
    "the need vanishing,       max 0, 2, 2, 2, 0, URGENT",
    "churn while closed,       max 1, 2, 5, 3, 5, WHEN_THERE_IS_ROOM",
    "growth with equal room,   max 1, 5, 5, 6, 6, WHEN_THERE_IS_ROOM",
  })
  void theMoreAChangeMattersToEvictionsTheSoonerItIsWritten(
      String what, String rule, int pods, int scale, int nextPods, int nextScale, Pace pace) {
    var budget = budget(rule);
    budget.setStatus(assess(budget.build(), ready("set", pods), scale(scale), NOW).status());
    var next = assess(budget.build(), ready("set", nextPods), scale(nextScale), NOW).status();

    assertThat(new StatusUrgency(budget.getStatus(), next).pace()).as(what).isEqualTo(pace);
  }

  private static Backing jobOrDeployment(Owner owner) {
    return owner.name().equals("job")
        ? new Backing.Unscalable("Job")
        : new Backing.Scaled("deployment", 4);
  }

  private static Backing missing(Owner owner) {
    return Backing.Unknown.missing("ReplicaSet", owner.name());
  }

  private static List<Integer> numbers(PodDisruptionBudgetStatus status) {
    return List.of(
        status.getExpectedPods(),
        status.getDesiredHealthy(),
        status.getCurrentHealthy(),
        status.getDisruptionsAllowed());
  }

  private static List<Pod> all(List<?>... groups) {
    return Arrays.stream(groups).flatMap(List::stream).map(Pod.class::cast).toList();
  }
}
