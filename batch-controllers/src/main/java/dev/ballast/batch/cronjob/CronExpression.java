package dev.ballast.batch.cronjob;

import dev.ballast.batch.cronjob.CronField.Unit;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Five fields in a time zone. It starts at every instant whose wall time matches, so a time that
 * daylight saving skips never comes, and one that it repeats comes twice.
 */
record CronExpression(
    CronField minutes,
    CronField hours,
    CronField days,
    CronField months,
    CronField weekdays,
    ZoneId zone)
    implements Schedule {
  private static final Pattern SPACES = Pattern.compile("(?U)\\s+");

  /** The longest wait for a date that exists is eight years, for a 29 February. */
  private static final Duration HORIZON = Duration.ofDays(9 * 365);

  static CronExpression parse(String text, ZoneId zone) {
    List<String> fields = SPACES.splitAsStream(text).filter(it -> !it.isEmpty()).toList();
    if (fields.size() != Unit.values().length) {
      throw new IllegalArgumentException(
          "expected 5 fields, or a descriptor such as @daily, but found " + fields.size());
    }
    return new CronExpression(
        CronField.parse(fields.get(0), Unit.MINUTE),
        CronField.parse(fields.get(1), Unit.HOUR),
        CronField.parse(fields.get(2), Unit.DAY_OF_MONTH),
        CronField.parse(fields.get(3), Unit.MONTH),
        CronField.parse(fields.get(4), Unit.DAY_OF_WEEK),
        zone);
  }

  // Between two changes of the zone's offset, wall times and instants have the same order.
  @Override
  public Optional<Instant> next(Instant after, Instant anchor) {
    if (minutes.values() == 0 || hours.values() == 0) {
      return Optional.empty();
    }
    Instant horizon = after.plus(HORIZON);
    Instant from = Instant.ofEpochSecond(after.getEpochSecond() + 1);
    while (from.isBefore(horizon)) {
      ZoneOffset offset = zone.getRules().getOffset(from);
      ZoneOffsetTransition change = zone.getRules().nextTransition(from);
      Instant until =
          change == null || change.getInstant().isAfter(horizon) ? horizon : change.getInstant();
      Optional<LocalDateTime> match =
          firstMatch(LocalDateTime.ofInstant(from, offset), LocalDateTime.ofInstant(until, offset));
      if (match.isPresent()) {
        return match.map(it -> it.toInstant(offset));
      }
      from = until;
    }
    return Optional.empty();
  }

  @Override
  public boolean repeatsWallTime(Instant start, Instant last) {
    boolean fixedHour = !hours.wild() && Long.bitCount(hours.values()) < 24;
    Instant firstTime = start.atZone(zone).withEarlierOffsetAtOverlap().toInstant();
    return fixedHour && firstTime.isBefore(start) && !firstTime.isAfter(last);
  }

  /** The first matching minute in [{@code from}, {@code until}). */
  private Optional<LocalDateTime> firstMatch(LocalDateTime from, LocalDateTime until) {
    LocalDateTime time = from.plusSeconds(59).truncatedTo(ChronoUnit.MINUTES);
    while (time.isBefore(until)) {
      if (!matches(time.toLocalDate())) {
        time = time.toLocalDate().plusDays(1).atStartOfDay();
      } else if (!hours.has(time.getHour())) {
        time = time.withMinute(0).plusHours(1);
      } else if (!minutes.has(time.getMinute())) {
        time = time.plusMinutes(1);
      } else {
        return Optional.of(time);
      }
    }
    return Optional.empty();
  }

  private boolean matches(LocalDate date) {
    boolean day = days.has(date.getDayOfMonth());
    boolean weekday = weekdays.has(date.getDayOfWeek().getValue() % 7);
    boolean bothMustMatch = days.bare() || weekdays.bare();
    return months.has(date.getMonthValue()) && (bothMustMatch ? day && weekday : day || weekday);
  }
}
