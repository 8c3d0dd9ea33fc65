package dev.ballast.batch.cronjob;

import dev.ballast.api.GoDuration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** When a CronJob starts. */
sealed interface Schedule permits CronExpression, Schedule.Every {
  /**
   * The first start after {@code after}; empty if there is never one.
   *
   * @param anchor the last start, which {@code @every} counts from
   */
  Optional<Instant> next(Instant after, Instant anchor);

  /** The latest start in ({@code from}, {@code now}], however many came before it. */
  default Optional<Instant> latest(Instant from, Instant now, Instant anchor) {
    Optional<Instant> found = next(from, anchor).filter(it -> !it.isAfter(now));
    if (found.isEmpty()) {
      return found;
    }
    // Bisection: low is always a start, and none lies in (high, now].
    long low = found.get().getEpochSecond();
    for (long high = now.getEpochSecond(); low < high; ) {
      long middle = low + (high - low) / 2;
      Optional<Instant> later =
          next(Instant.ofEpochSecond(middle), anchor).filter(it -> !it.isAfter(now));
      if (later.isPresent()) {
        low = later.get().getEpochSecond();
      } else {
        high = middle;
      }
    }
    return Optional.of(Instant.ofEpochSecond(low));
  }

  /**
   * Whether {@code start} repeats a fixed wall time that had come by {@code last}, the last start.
   */
  default boolean repeatsWallTime(Instant start, Instant last) {
    return false;
  }

  /**
   * Reads a schedule as the API server does, or throws {@link IllegalArgumentException}.
   *
   * @param zone applies unless the text has a {@code TZ=} or {@code CRON_TZ=} in front
   */
  static Schedule parse(String text, ZoneId zone) {
    String rest = text.strip();
    if (rest.startsWith("TZ=") || rest.startsWith("CRON_TZ=")) {
      String[] parts = rest.substring(rest.indexOf('=') + 1).split(" ", 2);
      return withoutZone(parts.length == 2 ? parts[1].strip() : "", TimeZones.named(parts[0]));
    }
    return withoutZone(rest, zone);
  }

  private static Schedule withoutZone(String text, ZoneId zone) {
    String every = "@every ";
    if (text.startsWith(every)) {
      return new Every(Math.max(1, GoDuration.parse(text.substring(every.length())).toSeconds()));
    }
    String fields =
        switch (text) {
          case "@yearly", "@annually" -> "0 0 1 1 *";
          case "@monthly" -> "0 0 1 * *";
          case "@weekly" -> "0 0 * * 0";
          case "@daily", "@midnight" -> "0 0 * * *";
          case "@hourly" -> "0 * * * *";
          default -> text;
        };
    return CronExpression.parse(fields, zone);
  }

  /** {@code @every}. */
  record Every(long seconds) implements Schedule {
    @Override
    public Optional<Instant> next(Instant after, Instant anchor) {
      long periods = Math.max(0, after.getEpochSecond() - anchor.getEpochSecond()) / seconds + 1;
      return Optional.of(Instant.ofEpochSecond(anchor.getEpochSecond() + periods * seconds));
    }
  }
}
