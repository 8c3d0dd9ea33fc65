package dev.ballast.batch.cronjob;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is remembered about a CronJob. After a restart it does as the stock manager does. */
final class CronJobMemory {
  final ScheduleEdits edits = new ScheduleEdits();

  /** The UIDs of the running Jobs that were reported as unexpected. */
  Set<String> unexpected = Set.of();

  /**
   * A start that the status lacks because its write failed. The Job's name guards it too, but a
   * time to live may delete that Job first.
   */
  @Nullable Start unrecorded;
}
