package dev.ballast.housekeeping.garbage;

import dev.ballast.api.Events;
import dev.ballast.api.Result;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import javax.inject.Singleton;

/**
 * The objects that are kept out of doubt. One broken API can hold thousands for days, so each says
 * so seldom, and is looked at less often the longer it has waited.
 */
@Singleton
final class Holds {
  /** An event lives for an hour. */
  private static final Duration REMINDER = Duration.ofMinutes(30);

  private static final Duration BRIEF = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
  private static final Duration ENDED_AFTER = LONGEST_WAIT.multipliedBy(2);

  private record Subject(String uid, String reason) {}

  private record Hold(Instant since, Instant warned, Instant seen) {}

  private final Map<Subject, Hold> holds = new HashMap<>();
  private final Events events;
  private final InstantSource clock;

  @Inject
  Holds(Events events, InstantSource clock) {
    this.events = events;
    this.clock = clock;
  }

  /** Warns of a hold that is new, or due for a reminder. Returns how long it has lasted. */
  synchronized Duration report(Item item, String reason, String message) {
    Instant now = clock.instant();
    var subject = new Subject(item.uid(), reason);
    Hold hold = holds.getOrDefault(subject, new Hold(now, Instant.MIN, now));
    boolean due = !now.isBefore(hold.warned().plus(REMINDER));
    if (due) {
      events.warning(item.kind(), item.metadata(), reason, message);
    }
    holds.put(subject, new Hold(hold.since(), due ? now : hold.warned(), now));
    return hold.since().until(now);
  }

  /** Reports a hold that only a retry can end, and says when to look again. */
  Result retry(Item item, String reason, String message, Duration leastWait) {
    Duration wait =
        Collections.min(List.of(report(item, reason, message).dividedBy(8), LONGEST_WAIT));
    return wait.compareTo(BRIEF) < 0 && leastWait.isZero()
        ? Result.retry()
        : Result.againAt(clock.instant().plus(Collections.max(List.of(wait, leastWait))));
  }

  synchronized void forgetEnded() {
    Instant oldest = clock.instant().minus(ENDED_AFTER);
    holds.values().removeIf(hold -> hold.seen().isBefore(oldest));
  }
}
