package dev.ballast.batch.cronjob;

import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.CronJobSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an edit of {@code schedule} or {@code timeZone} from starting a Job. Moving 03:00 to 09:00
 * at noon would otherwise make today's 09:00 due.
 */
final class ScheduleEdits {
  /** Beyond this, a difference from the server's clock is not a late watch. */
  private static final Duration LONGEST_LAG = Duration.ofMinutes(10);

  private @Nullable CronJobSpec seen;
  private Instant skipped = Instant.MIN;

  /** Notes the CronJob's schedule, and returns the time up to which its starts are skipped. */
  Instant skipped(CronJob cron, Instant now) {
    CronJobSpec spec = cron.getSpec().toBuilder().clearJobTemplate().build();
    if (seen != null
        && !(seen.getSchedule().equals(spec.getSchedule())
            && seen.getTimeZone().equals(spec.getTimeZone()))) {
      Instant edited = editTime(cron, now);
      if (!owesAStart(cron.toBuilder().setSpec(seen).build(), edited)) {
        skipped = edited;
      }
    }
    seen = spec;
    return skipped;
  }

  private boolean owesAStart(CronJob before, Instant edited) {
    try {
      return Timetable.of(before).due(skipped, edited).isPresent();
    } catch (Timetable.Unreadable _) {
      return false;
    }
  }

  /** By the server's record, so that a start between the edit and our seeing it is not lost. */
  private static Instant editTime(CronJob cron, Instant now) {
    return cron.getMetadata().getManagedFieldsList().stream()
        .filter(entry -> entry.getSubresource().isEmpty())
        .map(entry -> Timestamps.read(entry.getTime()))
        .max(Comparator.naturalOrder())
        .filter(time -> time.isBefore(now) && time.isAfter(now.minus(LONGEST_LAG)))
        .orElse(now);
  }
}
