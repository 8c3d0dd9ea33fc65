package dev.ballast.batch.cronjob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  /** A Sunday. */
  private static final Instant FROM = Instant.parse("2026-03-01T12:00:30Z");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * * *                          | 2026-03-01T12:01:00Z
          ? ? ? ? ?                          | 2026-03-01T12:01:00Z
          10-20/7,+5 * * * *                 | 2026-03-01T12:05:00Z
          ,,7, * * * *                       | 2026-03-01T12:07:00Z
          0 1/12 * * *                       | 2026-03-01T13:00:00Z
          *-5 * * * *                        | 2026-03-01T12:01:00Z
          */90 * * * *                       | 2026-03-01T13:00:00Z
          */9223372036854775807 * * * *      | 2026-03-01T13:00:00Z
          0 0 * jUn MON-fri                  | 2026-06-01T00:00:00Z
          0 0 13 * fri                       | 2026-03-06T00:00:00Z
          0 0 */10 * fri                     | 2026-03-06T00:00:00Z
          0 0 */10 * *                       | 2026-03-11T00:00:00Z
          0 0 */1 * fri                      | 2026-03-06T00:00:00Z
          0 0 13 * 1,*                       | 2026-03-13T00:00:00Z
          0 0 29 2 *                         | 2028-02-29T00:00:00Z
          0 0 31 2 *                         |
          , * * * *                          |
          @yearly                            | 2027-01-01T00:00:00Z
          @annually                          | 2027-01-01T00:00:00Z
          @monthly                           | 2026-04-01T00:00:00Z
          @weekly                            | 2026-03-08T00:00:00Z
          @daily                             | 2026-03-02T00:00:00Z
          @midnight                          | 2026-03-02T00:00:00Z
          @hourly                            | 2026-03-01T13:00:00Z
          @every 1h30m                       | 2026-03-01T13:30:30Z
          @every 10ms                        | 2026-03-01T12:00:31Z
          TZ=Asia/Kathmandu 0 18 * * *       | 2026-03-01T12:15:00Z
          CRON_TZ=EST @daily                 | 2026-03-02T05:00:00Z
          TZ=America/New_York 30 2 8 3 *     | 2027-03-08T07:30:00Z
          """)
  void theNextStartIsUpstreams(String schedule, Instant next) {
    assertThat(Schedule.parse(schedule, ZoneOffset.UTC).next(FROM, FROM))
        .isEqualTo(Optional.ofNullable(next));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "* * * *",
        "* * * * * *",
        "* * * * 7",
        "* * L * *",
        "* * * * 1#2",
        "* * * * fri-mon",
        "*/0 * * * *",
        "60 * * * *",
        "* * 0 * *",
        "1-2-3 * * * *",
        "1/2/3 * * * *",
        "-1 * * * *",
        "1- * * * *",
        "jan * * * *",
        "٥ * * * *",
        "99999999999999999999 * * * *",
        "@Daily",
        "@reboot",
        "@every",
        "@every 1d",
        "TZ=Mars/Olympus * * * * *",
        "TZ=UTC"
      })
  void whatTheServerRefusesIsRefused(String schedule) {
    assertThatIllegalArgumentException().isThrownBy(() -> Schedule.parse(schedule, ZoneOffset.UTC));
  }

  @ParameterizedTest
  @CsvSource({
    "EST, -05:00",
    "MST, -07:00",
    "HST, -10:00",
    "ROC, +08:00",
    "GMT+0, Z",
    "Etc/GMT+5, -05:00",
    "EST5EDT, -04:00"
  })
  void zonesThatTheJdkLacksAreMapped(String name, String offset) {
    assertThat(TimeZones.named(name).getRules().getOffset(Instant.parse("2026-07-01T00:00:00Z")))
        .hasToString(offset);
  }

  @ParameterizedTest
  @ValueSource(strings = {"+02:00", "UTC+2", "PST", "Mars/Olympus"})
  void anOffsetIsNoZone(String name) {
    assertThatIllegalArgumentException().isThrownBy(() -> TimeZones.named(name));
  }

  /** Around changes of the clocks by an hour, by half an hour, at midnight and by a whole day. */
  @Property(seed = "1", tries = 200)
  void startsAreExactlyTheMinutesWhoseWallTimeMatches(@ForAll long seed) {
    var dice = new Random(seed);
    ZoneId zone =
        ZoneId.of(
            List.of("Europe/Berlin", "Australia/Lord_Howe", "America/Sao_Paulo", "Pacific/Apia")
                .get(dice.nextInt(4)));
    Instant change =
        zone.getRules()
            .nextTransition(
                Instant.parse("2011-01-01T00:00:00Z").plus(Duration.ofDays(dice.nextInt(400))))
            .getInstant();
    List<Integer> minutes = dice.ints(3, 0, 60).boxed().toList();
    List<Integer> hours = dice.ints(3, -1, 4).map(it -> Math.floorMod(it, 24)).boxed().toList();
    List<Integer> weekdays = dice.ints(5, 0, 7).boxed().toList();
    Schedule schedule =
        Schedule.parse(list(minutes) + " " + list(hours) + " * * " + list(weekdays), zone);
    Instant from = change.minusSeconds(dice.nextInt(200_000));
    Instant now = change.plusSeconds(dice.nextInt(dice.nextBoolean() ? 4_000 : 200_000));

    List<Instant> expected =
        Stream.iterate(
                from.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60),
                it -> !it.isAfter(now),
                it -> it.plusSeconds(60))
            .filter(it -> {
              var wall = it.atZone(zone);
              return minutes.contains(wall.getMinute())
                  && hours.contains(wall.getHour())
                  && weekdays.contains(wall.getDayOfWeek().getValue() % 7);
            })
            .toList();

    assertThat(
            Stream.iterate(from, it -> schedule.next(it, from).orElseThrow())
                .skip(1)
                .takeWhile(it -> !it.isAfter(now)))
        .containsExactlyElementsOf(expected);
    assertThat(schedule.latest(from, now, from))
        .isEqualTo(expected.stream().max(Comparator.naturalOrder()));
  }

  private static String list(List<Integer> values) {
    return values.stream().map(String::valueOf).collect(Collectors.joining(","));
  }
}
