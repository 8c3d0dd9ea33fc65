package dev.ballast.batch.cronjob;

import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.CronJobSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/**
 * A CronJob's starts: which one is due, and which comes next.
 *
 * @param anchor its last start, or else its creation
 * @param deadline how late a start may be
 * @param oncePerWallTime whether a wall time that clocks repeat runs only once
 */
record Timetable(
    Schedule schedule, Instant anchor, Optional<Duration> deadline, boolean oncePerWallTime) {
  static final String ONCE_PER_WALL_TIME = "ballast.dev/once-per-wall-time";

  private static final int MANY_MISSED = 100;
  private static final long LONGEST_DEADLINE = Duration.ofDays(3_650_000).toSeconds();

  /** Why a CronJob can start nothing until it is edited. */
  static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The reason of its event. */
    final String reason;

    Unreadable(String reason, String subject, IllegalArgumentException cause) {
      super(subject + ": " + cause.getMessage(), cause);
      this.reason = reason;
    }
  }

  /** Throws {@link Unreadable}. */
  static Timetable of(CronJob cron) {
    CronJobSpec spec = cron.getSpec();
    boolean hasRun = cron.getStatus().hasLastScheduleTime();
    return new Timetable(
        scheduleOf(spec),
        Timestamps.read(
            hasRun
                ? cron.getStatus().getLastScheduleTime()
                : cron.getMetadata().getCreationTimestamp()),
        spec.hasStartingDeadlineSeconds()
            ? Optional.of(
                Duration.ofSeconds(Math.min(spec.getStartingDeadlineSeconds(), LONGEST_DEADLINE)))
            : Optional.empty(),
        hasRun
            && cron.getMetadata().getAnnotationsOrDefault(ONCE_PER_WALL_TIME, "").equals("true"));
  }

  private static Schedule scheduleOf(CronJobSpec spec) {
    ZoneId zone;
    try {
      zone = spec.hasTimeZone() ? TimeZones.named(spec.getTimeZone()) : ZoneId.systemDefault();
    } catch (IllegalArgumentException e) {
      throw new Unreadable("UnknownTimeZone", "invalid timeZone \"" + spec.getTimeZone() + "\"", e);
    }
    try {
      return Schedule.parse(spec.getSchedule(), zone);
    } catch (IllegalArgumentException e) {
      throw new Unreadable(
          "UnparseableSchedule", "unparseable schedule \"" + spec.getSchedule() + "\"", e);
    }
  }

  /** The latest start that has come, is after {@code skipped} and is not too late. */
  Optional<Instant> due(Instant skipped, Instant now) {
    return schedule
        .latest(from(skipped, now), now, anchor)
        .filter(start -> !oncePerWallTime || !schedule.repeatsWallTime(start, anchor));
  }

  /** The first start after now; empty if the schedule never comes. */
  Optional<Instant> next(Instant now) {
    return schedule.next(later(anchor, now), anchor);
  }

  /** Whether over 100 starts give way to the one that is due. */
  boolean hasMissedMany(Instant skipped, Instant now) {
    Optional<Instant> start = schedule.next(from(skipped, now), anchor);
    for (int missed = 0; start.isPresent() && !start.get().isAfter(now); missed++) {
      if (missed == MANY_MISSED) {
        return true;
      }
      start = schedule.next(start.get(), anchor);
    }
    return false;
  }

  private Instant from(Instant skipped, Instant now) {
    return later(later(anchor, skipped), deadline.map(now::minus).orElse(Instant.MIN));
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
