package dev.ballast.apps.statefulset;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3                  | aa |            | create 0
          3                  | aa | 0a         | create 1
          3                  | aa | 0a-        | await 0
          3                  | aa | 0a~        | await 0
          3                  | aa | 0at 1a     | await 0
          3                  | aa | 0a 2a-     | create 1
          3                  | aa | 0a 1ax 2a  | delete 1
          3                  | aa | 0a 1axt 2a | await 1
          3                  | aa | 0a- 1ax    | await 0
          2 start=9          | aa | 0a 9a      | create 10
          1                  | aa | 0a 1a 2a   | delete 2
          1                  | aa | 0a 1a 2at  | await 2
          1                  | aa | 0a- 1a 2a  | await 0
          1                  | aa | 0a 1a 2a-  | delete 2
          1                  | aa | 0a 1a- 2a- | await 1
          1                  | aa | 0a 1ax 2ax | delete 2
          1 start=1          | aa | 0a 1a      | delete 0
          0                  | aa |            | nothing
          2147483647 start=5 | aa | 5a         | create 6
          """)
  void orderedReadyGoesOneAtATime(String set, String revisions, String pods, String expected) {
    assertThat(next(Samples.replicas(set, revisions, pods))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 Parallel | aa | 1a-           | create 0 2
          3 Parallel | aa | 0at 1ax       | create 2 delete 1
          1 Parallel | aa | 0a- 1a 2at 3a | delete 3 1
          3 Parallel | ab | 0a- 1a 2a     | delete 2
          3 Parallel | ab | 1a 2a         | create 0
          """)
  void parallelScalesWithoutWaiting(String set, String revisions, String pods, String expected) {
    assertThat(next(Samples.replicas(set, revisions, pods))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3                     | ab | 0a 1a 2a   | delete 2
          3                     | ab | 0a 1a 2b   | delete 1
          3                     | ab | 0a 1a 2b~  | await 2
          2                     | ab | 0a 1a 2a   | delete 2
          3 Parallel            | ab | 0a 1a 2at  | await 2
          3 partition=2         | ab | 0a 1a 2b   | nothing
          3 partition=9         | ab | 0a 1a 2a   | nothing
          2 start=5 partition=1 | ab | 5a 6a      | delete 6
          2 start=5 partition=1 | ab | 5a 6b      | nothing
          2 OnDelete            | ab | 0a 1a      | nothing
          3 max=2               | ab | 0a 1a 2a   | delete 2 1
          3 max=2 Parallel      | ab | 0a 1a 2b-  | delete 1
          3 max=2 Parallel      | ab | 0a 1b- 2b- | nothing
          """)
  void anUpdateWalksDownToThePartition(String set, String revisions, String pods, String expected) {
    assertThat(next(Samples.replicas(set, revisions, pods))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3                  | aa | 0a 1a 2b-  | await 2
          3 cure             | aa | 0a 1a 2b-  | delete 2
          3 cure             | ac | 0a 1b- 2b- | delete 1
          1 cure             | ab | 0a?        | delete 0
          # It may be recovering.
          1 cure             | ab | 0a-        | await 0
          1 cure             | ab | 0a!        | await 0
          # It would come back the same, or the fix has yet to prove good.
          1 cure             | ab | 0b-        | await 0
          2 cure partition=1 | ab | 0a?        | await 0
          3 cure             | ac | 0a 1b- 2c- | await 1
          3 cure             | ac | 0a 1b- 2at | await 1
          2 cure OnDelete    | aa | 0a 1b-     | await 1
          2 cure             | ac | 0a 1b~     | await 1
          """)
  void aStuckPodIsReplacedOnlyOnRequestAndOnEvidence(
      String set, String revisions, String pods, String expected) {
    assertThat(next(Samples.replicas(set, revisions, pods))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3                     | 0 | b
          3 partition=2         | 1 | a
          3 partition=2         | 2 | b
          3 start=5 partition=1 | 5 | a
          3 start=5 partition=1 | 6 | b
          3 current=2           | 1 | a
          3 current=2           | 2 | b
          3 OnDelete            | 0 | b
          """)
  void aNewPodGetsTheRevisionOfItsPlace(String set, int ordinal, String revision) {
    assertThat(Samples.replicas(set, "ab", null).revisionFor(ordinal)).isEqualTo(revision);
  }

  @ParameterizedTest
  @CsvSource({
    "db-0,db,0",
    "my-db-1-12,my-db-1,12",
    "db-01,,",
    "db-,,",
    "db,,",
    "-1,,",
    "db-2147483648,,"
  })
  void aNameGivesItsOrdinal(String name, String set, Integer index) {
    assertThat(Ordinal.of(name))
        .isEqualTo(Optional.ofNullable(set).map(it -> new Ordinal(it, index)));
  }

  /** Pods come ready and go in any order, from any start. */
  @Property(seed = "1", tries = 500)
  void anOrdinalNeverHasTwoPodsAndEverySetSettles(@ForAll long seed) {
    var dice = new Random(seed);
    boolean parallel = dice.nextBoolean();
    String text =
        "%d start=%d partition=%d%s"
            .formatted(
                dice.nextInt(6), dice.nextInt(3), dice.nextInt(3), parallel ? " Parallel" : "");
    StatefulSpec set = Samples.set(text);
    Map<Integer, String> pods = new TreeMap<>();
    dice.ints(5, 0, 8)
        .forEach(n -> pods.put(n, List.of("a", "a", "b", "a-", "ax", "at").get(dice.nextInt(6))));
    for (int round = 0; round < 500; round++) {
      Replicas replicas = Samples.replicas(text, "ab", describe(pods));
      Step step = step(replicas);
      assertThat(step.create()).noneMatch(pods::containsKey).allMatch(set::wants);
      if (!parallel) {
        assertThat(step.create().size() + step.delete().size()).isLessThan(2);
      }
      if (step.phase() == Step.Phase.UPDATE && step.acts()) {
        int victim = Samples.index(step.delete().getFirst());
        assertThat(victim).isGreaterThanOrEqualTo(set.start() + set.partition());
        assertThat(replicas.wanted().values())
            .filteredOn(pod -> !parallel || Samples.index(pod) > victim)
            .allMatch(replicas::isHealthy);
      }
      if (step.phase() == Step.Phase.SETTLED
          && pods.values().stream().allMatch(it -> it.length() == 1)) {
        assertThat(pods.keySet()).hasSize(set.replicas()).allMatch(set::wants);
        assertThat(pods.keySet().stream().skip(set.partition()).map(pods::get))
            .allMatch("b"::equals);
        return;
      }
      step.create().forEach(n -> pods.put(n, replicas.revisionFor(n) + "-"));
      step.delete().forEach(pod -> pods.merge(Samples.index(pod), "t", String::concat));
      pods.computeIfPresent(
          dice.nextInt(8), (_, pod) -> pod.contains("t") ? null : pod.replace("-", ""));
    }
    throw new AssertionError(text + " is still at " + pods);
  }

  private static String describe(Map<Integer, String> pods) {
    return pods.isEmpty()
        ? null
        : pods.entrySet().stream()
            .map(it -> it.getKey() + it.getValue())
            .collect(Collectors.joining(" "));
  }

  private static Step step(Replicas replicas) {
    return Step.next(replicas, new Step.Circumstances(_ -> false, Samples::neverStarted, true));
  }

  private static String next(Replicas replicas) {
    Step step = step(replicas);
    String text =
        words("create", step.create().stream())
            + words("delete", step.delete().stream().map(Samples::index))
            + words("await", step.awaited().stream().map(Samples::index));
    return text.isEmpty() ? "nothing" : text.strip();
  }

  private static String words(String verb, Stream<Integer> ordinals) {
    String list = ordinals.map(String::valueOf).collect(Collectors.joining(" "));
    return list.isEmpty() ? "" : " " + verb + " " + list;
  }
}
