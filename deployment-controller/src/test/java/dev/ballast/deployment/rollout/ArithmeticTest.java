package dev.ballast.deployment.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.workload.Bounds;
import dev.ballast.deployment.rollout.Fleet.Member;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sets are written size/pods/available, oldest first. The last is the current one. */
class ArithmeticTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
          the first step uses both bounds,          10/10/10 0/0/0,      8 3,   10 3
          pods yet to be deleted hold their place,  8/10/10 3/3/0,       8 3,   8 3
          deleted pods make room,                   8/8/8 3/3/0,         8 5,   8 5
          growth waits for the rest of the deletes, 8/9/9 3/3/0,         8 4,   8 3
          shrinking waits for the rest of a batch,  8/8/8 5/5/2,         6 5,   8 5
          a whole batch is acted on at once,        8/8/8 5/5/5,         3 5,   3 5
          pods yet to be deleted are not available, 3/8/8 5/5/5,         3 5,   3 5
          broken old pods go before good ones,      8/8/8 5/5/0 0/0/0,   8 0 0, 8 0 0
          the oldest good pods go first,            4/4/4 4/4/4 5/5/5,   0 3 5, 0 3 5
          an oversized current set is cut,          0/0/0 13/13/13,      0 10,  0 10
          """)
  void tenReplicasRollWithSurgeThreeAndTwoUnavailable(
      String behaviour, String sets, String step, String ripe) {
    Fleet fleet = fleet(10, new Bounds(3, 2), sets, 10, 13);
    int[] next = RollingUpdate.next(fleet);

    assertThat(text(next)).as(behaviour).isEqualTo(step);
    assertThat(text(RollingUpdate.ripePartOf(next, fleet))).as(behaviour).isEqualTo(ripe);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
          growth is shared,                  10, 13, 15, 3, 2, 8/8/8 5/5/0,      11 7
          large growth is shared,            10, 13, 30, 3, 2, 8/8/8 5/5/0,      20 13
          shrinking is shared,               10, 13, 5,  3, 2, 8/8/8 5/5/0,      5 3
          zero leaves no surge,              10, 13, 0,  3, 0, 8/8/8 5/5/0,      0 0
          the only active set takes it all,  10, 13, 20, 3, 2, 10/10/10 0/0/0,   20 0
          with none the current one does,    0,  0,  4,  1, 1, 0/0/0 0/0/0,      0 4
          the newer of equals grows first,   4,  6,  5,  2, 0, 3/3/3 3/3/3,      3 4
          the older of equals shrinks first, 4,  6,  2,  3, 0, 3/3/3 3/3/3,      2 3
          broken pods give way to good ones, 13, 17, 12, 3, 0, 13/13/13 4/4/0,   12 3
          growth waits for pending deletes,  10, 13, 11, 3, 2, 3/8/8 5/5/5,      3 6
          """)
  void scalingKeepsProportions(
      String behaviour,
      int from,
      int total,
      int to,
      int surge,
      int unavailable,
      String sets,
      String sizes) {
    Fleet fleet = fleet(to, new Bounds(surge, unavailable), sets, from, total);

    assertThat(text(Scaling.next(fleet, true))).as(behaviour).isEqualTo(sizes);
  }

  @Test
  void aSaturatedCurrentSetEmptiesTheOthers() {
    Fleet fleet = fleet(5, new Bounds(2, 0), "2/2/2 5/5/5", 5, 7);

    assertThat(Scaling.next(fleet, true)).containsExactly(0, 5);
  }

  @Test
  void recreateStartsNothingWhileAnOldPodMayRun() {
    Member terminating = new Member(0, 0, 0, false, 3, 3);
    Fleet draining = new Fleet(3, Bounds.NONE, List.of(terminating, Member.EMPTY), 1);

    assertThat(Recreate.next(fleet(3, Bounds.NONE, "3/3/3 0/0/0", 3, 3))).containsExactly(0, 0);
    assertThat(Recreate.next(draining)).containsExactly(0, 0);
    assertThat(Scaling.next(draining, false)).containsExactly(0, 0);
    assertThat(Recreate.next(fleet(3, Bounds.NONE, "0/0/0 0/0/0", 3, 3))).containsExactly(0, 3);
  }

  private static Fleet fleet(int replicas, Bounds bounds, String sets, int sizedFor, int shareOf) {
    List<Member> members =
        Arrays.stream(sets.split(" ", -1))
            .map(set -> Arrays.stream(set.split("/", -1)).mapToInt(Integer::parseInt).toArray())
            .map(set -> new Member(set[0], set[1], set[2], set[1] == 0, sizedFor, shareOf))
            .toList();
    return new Fleet(replicas, bounds, members, members.size() - 1);
  }

  private static String text(int[] sizes) {
    return Arrays.stream(sizes).mapToObj(Integer::toString).collect(Collectors.joining(" "));
  }
}
