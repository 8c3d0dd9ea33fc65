package dev.ballast.batch.job;

import static dev.ballast.batch.job.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NextStatusTest {
  @Test
  void oneWriteCountsTheReleasedAndListsTheNext() {
    JobStatus next =
        next(
            Samples.of(
                "completions: 9",
                "uncountedTerminatedPods {succeeded: ['gone', 'p0', 'p1'] failed: 'p2'}",
                "Succeeded released, Failed, Succeeded released, Succeeded, Failed"));

    assertThat(next.getSucceeded()).isEqualTo(2);
    assertThat(next.getFailed()).isEqualTo(1);
    assertThat(next.getUncountedTerminatedPods().getSucceededList()).containsExactly("p1", "p3");
    assertThat(next.getUncountedTerminatedPods().getFailedList()).containsExactly("p4");
  }

  @Test
  void atMost500AreListedAndOnlyThoseAreReleased() {
    Tally tally = Samples.of("completions: 600", "", "Succeeded,".repeat(600));
    JobStatus next = next(tally);
    var stored = ManagedJob.of(tally.job().model().toBuilder().setStatus(next).build());

    assertThat(Uncounted.releasable(new Tally(stored, tally.pods())))
        .map(JobPod::uid)
        .hasSize(500)
        .isEqualTo(next.getUncountedTerminatedPods().getSucceededList());
  }

  @Test
  void fewerCompletionsCutTheIndexes() {
    JobStatus next =
        next(Samples.of("indexed=3 parallelism: 3", "completedIndexes: '1-5' succeeded: 5", ""));

    assertThat(next.getCompletedIndexes()).isEqualTo("1,2");
    assertThat(next.getSucceeded()).isEqualTo(2);
    assertThat(next.hasFailedIndexes()).isFalse();
  }

  @Test
  void completionTimeIsNotBeforeAnotherManagersStartTime() {
    long ahead = NOW.getEpochSecond() + 30;

    assertThat(
            next(Samples.of("", "succeeded: 1 startTime {seconds: " + ahead + "}", ""))
                .getCompletionTime()
                .getSeconds())
        .isEqualTo(ahead);
  }

  @ParameterizedTest(name = "{0}; {1}; {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
                                       |                      | Pending                  | ""                                    | 0
          suspend: true                |                      |                          | Suspended=True                        |
          suspend: true                | started              |                          | Suspended=True                        | 100
          suspend: true                | is=Suspended         |                          | Suspended=True                        |
                                       | started is=Suspended | Pending                  | Suspended=False                       | 0
                                       | started              | Succeeded                | SuccessCriteriaMet=True               | 100
                                       | started listed=succeeded:p0 | Succeeded released | SuccessCriteriaMet=True Complete=True | 100
                                       | started succeeded: 1 | Running deleted released | SuccessCriteriaMet=True               | 100
          suspend: true completions: 0 |                      |                          | SuccessCriteriaMet=True Complete=True |
          suspend: true                | succeeded: 1         |                          | SuccessCriteriaMet=True               |
          backoffLimit: 0              | started failed: 1    | Running released         | FailureTarget=True                    | 100
          backoffLimit: 0              | started failed: 1    |                          | FailureTarget=True Failed=True        | 100
          """)
  void conditionsAndStartTimeAreUpstreams(
      String spec, String status, String pods, String conditions, Long age) {
    JobStatus next = next(Samples.of(spec, status, pods));

    assertThat(
            next.getConditionsList().stream()
                .map(it -> it.getType() + "=" + it.getStatus())
                .collect(Collectors.joining(" ")))
        .isEqualTo(conditions);
    assertThat(next.hasStartTime() ? NOW.getEpochSecond() - next.getStartTime().getSeconds() : null)
        .isEqualTo(age);
    assertThat(next.hasReady() && next.hasTerminating()).isTrue();
  }

  @Test
  void aJobThatIsSuspendedBeforeItsStartWasWrittenStillFinishes() {
    var memory = new JobMemory();
    memory.start(Samples.job("", ""), NOW.minusSeconds(2));
    Tally tally = Samples.of("suspend: true", "succeeded: 1", "");
    Instant start = memory.start(tally.job(), NOW);

    JobStatus next =
        NextStatus.of(
            tally, Ending.of(tally, start, NOW), start, memory.mayFinish(tally.job()), NOW);

    assertThat(next.getStartTime()).isEqualTo(Timestamps.of(NOW.minusSeconds(2)));
    assertThat(next.hasCompletionTime()).isTrue();
  }

  @ParameterizedTest(name = "{0}; {1}; {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          completions: 5 |                       | Succeeded, Failed, Running                 | ""
          completions: 5 | listed=succeeded:p0   | Succeeded, Failed                          | p0
          completions: 5 | listed=failed:p0      | Running deleted                            | p0
          on42=Ignore    |                       | Failed exit=42, Running deleted            | p0
          indexed=3      | completedIndexes: '0' | Succeeded index=0, Succeeded index=1, Failed index=7 | p0 p2
          indexed=3 backoffLimitPerIndex: 1 on42=Ignore | | Failed index=0 exit=42            | ""
          indexed=3 backoffLimitPerIndex: 1 on42=Ignore | | Failed index=0 exit=42, Pending index=0 ignored=1 | p0
                         | is=FailureTarget      | Running deleted                            | ""
                         | is=FailureTarget listed=failed:p0 | Running                        | ""
                         | is=SuccessCriteriaMet | Running deleted, Failed deleted, Failed    | p0 p1
          """)
  void aPodIsReleasedOnlyOnceTheStoredStatusAccountsForIt(
      String spec, String status, String pods, String released) {
    assertThat(Samples.names(Uncounted.releasable(Samples.of(spec, status, pods))))
        .isEqualTo(released);
  }

  @ParameterizedTest(name = "{0}; {1}; {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
                                         | started active: 1             | Running                      |
                                         |                               | Pending                      | 4200
          activeDeadlineSeconds: 9       |                               | Pending                      | 0
          parallelism: 2                 | started active: 2             | Running ready, Pending       | 4200
          parallelism: 2                 | started active: 2             | Running ready, Running ready | 800
          parallelism: 2 completions: 5  | started active: 2 ready: 2    | Running ready, Succeeded     | 800
          completions: 5                 | started active: 1 succeeded: 1 listed=succeeded:gone | Pending | 4200
          completions: 5                 | started active: 1 listed=succeeded:gone | Pending            | 0
          suspend: true                  | started                       |                              | 0
          suspend: true                  | is=Suspended active: 1        |                              | 0
                                         | started                       | Succeeded                    | 0
                                         | started is=FailureTarget      | Running deleted              | 0
          """)
  void whatOthersWaitOnIsWrittenFirst(String spec, String status, String pods, Long millis) {
    Tally tally =
        Samples.of(
            spec,
            Samples.spelled(status)
                .replace(
                    "'Suspended' status: 'True' reason: 'Earlier'",
                    "'Suspended' status: 'True' reason: 'JobSuspended'"),
            pods);

    assertThat(StatusUrgency.patience(tally.job(), next(tally)).map(Duration::toMillis))
        .isEqualTo(Optional.ofNullable(millis));
  }

  private static JobStatus next(Tally tally) {
    var memory = new JobMemory();
    Instant start = memory.start(tally.job(), NOW);
    return NextStatus.of(
        tally, Ending.of(tally, start, NOW), start, memory.mayFinish(tally.job()), NOW);
  }
}
