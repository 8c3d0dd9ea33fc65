package dev.ballast.batch.job;

import static dev.ballast.batch.job.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Result;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResizeTest {
  @ParameterizedTest(name = "{0}; {1}; {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          parallelism: 3 completions: 9  |                         | Running                       | create 2
          parallelism: 3 completions: 9  | succeeded: 7            | Succeeded                     | create 1
          parallelism: 900               |                         |                               | create 500
          parallelism: 3                 | succeeded: 1            | Running                       | nothing
          parallelism: 1                 |                         | Running deleted               | create 1
          podReplacementPolicy: 'Failed' |                         | Running deleted released      | nothing
          on42=Ignore                    |                         | Running deleted               | nothing
          suspend: true                  |                         | Running, Running deleted      | delete p0
          parallelism: 0                 |                         | Running                       | delete p0
          parallelism: 1                 |  | Running bound ready=9, Pending bound, Running bound ready=1, Pending, Running bound | delete p3 p1 p4 p2
          parallelism: 1                 |                         | Running, Running restarts=2   | delete p1
          indexed=9 parallelism: 4       | completedIndexes: '0,2' | Running index=3, Succeeded index=1 | create [4, 5, 6]
          indexed=3 parallelism: 3       |                         | Running index=0 deleted       | create [0, 1, 2]
          indexed=3 parallelism: 3 podReplacementPolicy: 'Failed' | | Running index=0 deleted      | create [1, 2]
          indexed=3 parallelism: 3       |                         | Pending index=1, Running index=1 | delete p0
          indexed=2 parallelism: 2       |                         | Running index=2, Running index=0 | delete p0
          indexed=2 parallelism: 2       |                         | Running                       | delete p0
          indexed=2 parallelism: 2       | completedIndexes: '0'   | Pending index=1, Running index=0 | delete p1
          indexed=3 parallelism: 3 backoffLimitPerIndex: 2 | failedIndexes: '1' | Failed index=0 ago=4 | create [2], again in 6
          indexed=1 backoffLimitPerIndex: 2 |                      | Failed index=0 ago=10         | create [0]
          indexed=1 backoffLimitPerIndex: 2 |  | Failed index=0 ago=99, Failed index=0 failures=1 ignored=1 ago=10 | nothing, again in 30
          """)
  void aJobDeletesOrCreatesButNeverBoth(String spec, String status, String pods, String expected) {
    assertThat(describe(Resize.of(Samples.of(spec, status, pods), Instant.EPOCH, NOW)))
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}, then {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              Failed ago=3                     |                                 | nothing, again in 7
              Failed ago=3                     | Failed ago=3                    | nothing, again in 7
              Failed ago=10                    |                                 | create 1
              Failed ago=30                    | Failed released, Failed ago=5   | nothing, again in 15
              Failed ago=3                     | Failed released, Succeeded      | create 1
              Succeeded ago=2, Failed ago=3    |                                 | create 1
              Succeeded ago=4, Failed ago=3, Failed ago=5 |                      | nothing, again in 7
              Failed, Failed, Failed, Failed, Failed, Failed, Failed, Failed, Failed | | nothing, again in 600
              Running deleted                  |                                 | nothing, again in 10
          Succeeded ago=4, Failed ago=3    | Succeeded ago=4                 | nothing, again in 7
          """)
  void failuresSinceTheLastSuccessDoubleTheWait(String first, String second, String expected) {
    var backoff = new FailureBackoff();
    backoff.observe(Samples.of("completions: 9", "", first));
    backoff.observe(Samples.of("completions: 9", "", second));

    assertThat(describe(Resize.of(Samples.of("completions: 9", "", ""), backoff.end(), NOW)))
        .isEqualTo(expected);
  }

  private static String describe(Resize resize) {
    List<Integer> vacancies = resize.vacancies();
    String creates =
        vacancies.isEmpty()
            ? ""
            : "create " + (vacancies.contains(JobPod.NO_INDEX) ? vacancies.size() : vacancies);
    String deletes = resize.surplus().isEmpty() ? "" : "delete " + Samples.names(resize.surplus());
    String again =
        resize.again() instanceof Result.Again(Instant time)
            ? ", again in " + NOW.until(time).toSeconds()
            : "";
    return ((creates + deletes).isEmpty() ? "nothing" : creates + deletes) + again;
  }
}
