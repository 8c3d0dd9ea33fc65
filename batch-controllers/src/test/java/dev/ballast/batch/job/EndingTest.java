package dev.ballast.batch.job;

import static dev.ballast.batch.job.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndingTest {
  @ParameterizedTest(name = "{0}; {1}; {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          completions: 2                       | succeeded: 1          | Running                   |
          completions: 2                       | succeeded: 1          | Succeeded                 | CompletionsReached
          completions: 2                       | listed=succeeded:p0   | Succeeded                 |
          completions: 2                       | succeeded: 1          | Succeeded released        |
          completions: 0                       |                       |                           | CompletionsReached
          parallelism: 2                       | succeeded: 1          | Running                   |
          parallelism: 2                       | succeeded: 1          | Failed                    | CompletionsReached
          backoffLimit: 1                      |                       | Failed                    |
          backoffLimit: 1                      | failed: 1             | Failed                    | BackoffLimitExceeded
          backoffLimit: 0                      |                       | Running deleted           | BackoffLimitExceeded
          backoffLimit: 0                      |                       | Running deleted released  |
          backoffLimit: 0 podReplacementPolicy: 'Failed' |             | Running deleted           |
          backoffLimit: 0 completions: 1       | listed=succeeded:p0   | Failed                    | CompletionsReached
          backoffLimit: 0 on42=Ignore          |                       | Failed exit=42            |
          backoffLimit: 0 on42=FailJob         |                       | Failed init=42            | PodFailurePolicy
          on42=FailJob                         |                       | Failed exit=42 released   |
          backoffLimit: 0 indexed=2            |                       | Failed index=2            |
          backoffLimit: 3 template {spec {restartPolicy: 'OnFailure'}} | | Running restarts=2, Failed restarts=5 |
          backoffLimit: 3 template {spec {restartPolicy: 'OnFailure'}} | | Running restarts=2, Pending restarts=1 | BackoffLimitExceeded
          backoffLimit: 0 template {spec {restartPolicy: 'OnFailure'}} | | Running                 |
          activeDeadlineSeconds: 100           | started               | Running                   | DeadlineExceeded
          activeDeadlineSeconds: 101           | started               | Running                   |
          activeDeadlineSeconds: 9223372036854775807 | started         | Running                   |
          activeDeadlineSeconds: 50 suspend: true | started            |                           |
          activeDeadlineSeconds: 50            | started is=Suspended  |                           |
          activeDeadlineSeconds: 50            | started               | Succeeded                 | DeadlineExceeded
          indexed=2 backoffLimitPerIndex: 1    | completedIndexes: '0' | Failed index=1            |
          indexed=2 backoffLimitPerIndex: 1    | completedIndexes: '0' | Failed index=1 failures=1 | FailedIndexes
          indexed=3 backoffLimitPerIndex: 5 maxFailedIndexes: 0 on42=FailIndex | | Failed index=1 exit=42 | MaxFailedIndexesExceeded
          indexed=1 backoffLimitPerIndex: 0    |                       | Failed index=0, Succeeded index=0 | CompletionsReached
          indexed=4 successPolicy {rules {succeededIndexes: '0,2'}} | completedIndexes: '0,1' | Running index=2 |
          indexed=4 successPolicy {rules {succeededIndexes: '0,2'}} | completedIndexes: '0'   | Succeeded index=2 | SuccessPolicy
          indexed=4 successPolicy {rules {succeededIndexes: '1-3' succeededCount: 2}} | completedIndexes: '0,1' | |
          indexed=4 successPolicy {rules {succeededIndexes: '1-3' succeededCount: 2}} | completedIndexes: '1,3' | | SuccessPolicy
          indexed=4 successPolicy {rules {succeededCount: 1}} backoffLimit: 0 | | Succeeded index=0, Failed index=1 | BackoffLimitExceeded
          backoffLimit: 0                      | is=SuccessCriteriaMet | Failed                    | Earlier
          completions: 1                       | is=FailureTarget      | Succeeded                 | Earlier
          """)
  void theFirstEndingThatAppliesWins(String spec, String status, String pods, String reason) {
    Tally tally = Samples.of(spec, status, pods);

    Optional<Ending> ending = Ending.of(tally, new JobMemory().start(tally.job(), NOW), NOW);

    assertThat(ending.map(Ending::reason)).isEqualTo(Optional.ofNullable(reason));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Failed exit=1           | Container app for pod shop/p0 failed with exit code 1 matching FailJob rule at index 3
          Failed exit=3           |
          Failed exit=0           |
          Failed init=7           | Container init for pod shop/p0 failed with exit code 7 matching Count rule at index 2
          Failed exit=7           | Container app for pod shop/p0 failed with exit code 7 matching FailJob rule at index 3
          Failed exit=1 disrupted | Pod shop/p0 has condition DisruptionTarget matching Ignore rule at index 1
          """)
  void theFirstKnownRuleThatMatchesDecides(String pod, String message) {
    ManagedJob job =
        Samples.job(
            """
            podFailurePolicy {
              rules {action: 'FromTheFuture' onExitCodes {operator: 'In' values: 1}}
              rules {action: 'Ignore' onPodConditions {type: 'DisruptionTarget' status: 'True'}}
              rules {action: 'Count' onExitCodes {containerName: 'init' operator: 'In' values: 7}}
              rules {action: 'FailJob' onExitCodes {operator: 'NotIn' values: 3}}
            }
            """,
            "");

    assertThat(FailureRule.metBy(Samples.pod("p0", pod), job).map(FailureRule::message))
        .isEqualTo(Optional.ofNullable(message));
  }
}
