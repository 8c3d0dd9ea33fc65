package dev.ballast.batch.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.workload.Causes;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobDiagnosisTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          completions: 3             | succeeded: 1     | Running ready    | Running; 1/3 succeeded, 0 failed, 1 active | ""
          completions: 3             |                  |                  | Running; 0/3                 | FailedCreate
          parallelism: 0             |                  |                  | Running                      | parallelism is 0
          suspend: true              |                  |                  | Suspended                    | kubectl patch job -n shop work
          managedBy: 'example.com/q' |                  |                  | Managed by example.com/q     | ""
                                     | is=Failed failed: 7 |               | Failed (Earlier              | kubectl logs
                                     | is=FailureTarget | Running deleted released | Failing (Earlier)    | ""
                                     | is=SuccessCriteriaMet | Succeeded ago=90 | Completing              | FailedRemoveFinalizer
          indexed=1 backoffLimitPerIndex: 1 |           | Failed index=0 ago=1 | Running                  | until 2026-03-01T12:00:09Z
          """)
  void theVerdictLeadsAndTheAdviceFollowsFromIt(
      String spec, String status, String pods, String verdict, String advice) {
    var explanation =
        new JobDiagnosis(Samples.of(spec, status, pods), Optional.of(Causes.NONE), Samples.NOW)
            .explanation();

    assertThat(explanation.verdict()).startsWith(verdict);
    assertThat(String.join("\n", explanation.advice())).contains(advice);
    assertThat(explanation.advice().isEmpty()).isEqualTo(advice.isEmpty());
  }

  @Test
  void podsThatMayNotBeListedAreNotCalledMissing() {
    var explanation =
        new JobDiagnosis(Samples.of("", "active: 1", ""), Optional.empty(), Samples.NOW)
            .explanation();

    assertThat(explanation.verdict()).endsWith("1 active");
    assertThat(explanation.advice()).isEmpty();
  }
}
