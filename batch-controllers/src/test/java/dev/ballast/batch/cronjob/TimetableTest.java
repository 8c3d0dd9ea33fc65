package dev.ballast.batch.cronjob;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Timestamps;
import dev.ballast.batch.Models;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Batch.CronJob;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableTest {
  @ParameterizedTest(name = "{0} {1} from {2} at {3}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          0 3 * * *      |                              | 03-01T03:00 | 03-02T02:59 |
          0 3 * * *      |                              | 03-01T03:00 | 03-02T03:00 | 03-02T03:00
          0 3 * * *      |                              | 01-01T03:00 | 07-20T12:00 | 07-20T03:00
          0 3 * * *      |                              | 07-01T03:00 | 03-02T12:00 |
          0 3 * * *      | startingDeadlineSeconds: 600 | 03-01T03:00 | 03-02T03:09 | 03-02T03:00
          0 3 * * *      | startingDeadlineSeconds: 600 | 03-01T03:00 | 03-02T03:10 |
          0 3 * * *      | startingDeadlineSeconds: 9223372036854775807 | 03-01T03:00 | 03-02T09:00 | 03-02T03:00
          0 9,10 * * 1-5 |                              | 03-02T09:00 | 03-08T23:00 | 03-06T10:00
          @every 90m     |                              | 03-01T03:07 | 03-01T06:30 | 03-01T06:07
          @every 90m     | startingDeadlineSeconds: 600 | 03-01T03:07 | 03-01T04:38 | 03-01T04:37
          @every 90m     | startingDeadlineSeconds: 600 | 03-01T03:07 | 03-01T04:48 |
          @every 90m     | startingDeadlineSeconds: 600 | 03-01T03:07 | 03-01T06:08 | 03-01T06:07
          """)
  void onlyTheLatestStartIsDue(String schedule, String spec, String last, String now, String due) {
    assertThat(Timetable.of(cron(schedule, spec, last)).due(Instant.MIN, at(now)))
        .isEqualTo(Optional.ofNullable(due).map(TimetableTest::at));
  }

  /** Berlin repeats 02:00 to 03:00 on 25 October: first from 00:00 UTC, then from 01:00. */
  @ParameterizedTest(name = "{0}, opted in: {1}, last at {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *    | false | 10-25T00:30 | 10-25T01:30 | true
          30 2 * * *    | true  | 10-25T00:30 | 10-25T01:30 | false
          30 2 * * *    | true  | 10-24T00:30 | 10-25T01:30 | true
          30 2 * * *    | true  | 10-25T00:30 | 10-26T01:30 | true
          15,45 2 * * * | true  | 10-25T00:45 | 10-25T01:15 | false
          30 * * * *    | true  | 10-25T00:30 | 10-25T01:30 | true
          30 0-23 * * * | true  | 10-25T00:30 | 10-25T01:30 | true
          @every 1h     | true  | 10-25T00:30 | 10-25T01:30 | true
          """)
  void aRepeatedWallTimeIsSkippedOnlyOnRequestAndForAFixedHour(
      String schedule, String optedIn, String last, String now, boolean runs) {
    CronJob.Builder cron = cron(schedule, "timeZone: 'Europe/Berlin'", last).toBuilder();
    cron.getMetadataBuilder().putAnnotations(Timetable.ONCE_PER_WALL_TIME, optedIn);

    assertThat(Timetable.of(cron.build()).due(Instant.MIN, at(now)).isPresent()).isEqualTo(runs);
  }

  @ParameterizedTest(name = "last at {0}, edited to {1} {2} at {3}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          03-02T03:00 | 0 9 * * *  |                          | 03-02T12:00 | 03-02T12:00 |
          03-02T03:00 | 0 3 * * *  | timeZone: 'EST'          | 03-02T12:00 | 03-02T12:00 |
          03-01T03:00 | 0 9 * * *  |                          | 03-02T12:00 | 03-02T12:00 | 03-02T09:00
          03-02T03:00 | 0 9 * * *  |                          | 03-02T08:59 | 03-02T09:01 | 03-02T09:00
          03-01T03:00 | 0 3 * * *  | startingDeadlineSeconds: 99999 | 03-02T12:00 | 03-02T12:00 | 03-02T03:00
          """)
  void anEditStartsNothingUnlessAStartWasOwed(
      String last, String schedule, String spec, String edited, String seen, String due) {
    var edits = new ScheduleEdits();
    edits.skipped(cron("0 3 * * *", "", last), at(last));
    CronJob.Builder builder = cron(schedule, spec, last).toBuilder();
    builder.getMetadataBuilder().addManagedFieldsBuilder().setTime(Timestamps.of(at(edited)));
    CronJob cron = builder.build();
    edits.skipped(cron, at(seen));

    Instant later = at(seen).plusSeconds(60);
    assertThat(Timetable.of(cron).due(edits.skipped(cron, later), later))
        .isEqualTo(Optional.ofNullable(due).map(TimetableTest::at));
  }

  @Test
  void over100MissedStartsAreWorthAWarning() {
    Timetable timetable = Timetable.of(cron("* * * * *", "", "03-01T00:00"));

    assertThat(timetable.hasMissedMany(Instant.MIN, at("03-01T01:40"))).isFalse();
    assertThat(timetable.hasMissedMany(Instant.MIN, at("03-01T01:41"))).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          0 13 * * * |                             | On schedule, with 1 active; the next start is at 2026-03-02T13:00:00Z
          0 3 * * *  |                             | The start of 2026-03-02T03:00:00Z has not run
          0 3 * * *  | concurrencyPolicy: 'Forbid' | The start of 2026-03-02T03:00:00Z waits for job/before
          0 3 * * *  | suspend: true               | Suspended; resuming it runs the start of 2026-03-02T03:00:00Z
          0 0 31 2 * |                             | It starts nothing: the time
          0 3 * * *  | timeZone: 'Mars'            | It starts nothing: invalid timeZone
          0 3 * *    |                             | It starts nothing: unparseable schedule
          """)
  void explainSaysWhyNothingStarts(String schedule, String spec, String verdict) {
    CronJob cron =
        History.withActive(
            cron(schedule, spec, "03-01T13:00"),
            List.of(ObjectReference.newBuilder().setName("before").build()));

    assertThat(CronJobExplainer.explain(cron, List.of(), at("03-02T12:00")).verdict())
        .startsWith(verdict);
  }

  private static CronJob cron(String schedule, String spec, String last) {
    CronJob.Builder cron = CronJob.newBuilder();
    Models.merged(cron.getSpecBuilder().setSchedule(schedule).setTimeZone("UTC"), spec);
    cron.getStatusBuilder().setLastScheduleTime(Timestamps.of(at(last)));
    return cron.build();
  }

  private static Instant at(String time) {
    return Instant.parse("2026-" + time + ":00Z");
  }
}
