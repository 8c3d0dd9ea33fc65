package dev.ballast.hpa.metrics;

import dev.ballast.hpa.Settings;
import java.time.Duration;
import java.time.Instant;
import javax.inject.Inject;

/**
 * When autoscalers look at their metrics. Those of a namespace tick together, so that one fresh
 * query serves them all, and the namespaces are spread over the period.
 */
public final class Cadence {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private static final Duration MOMENT = Duration.ofMillis(200);

  /**
   * An autoscaler's next look.
   *
   * @param due when
   * @param since the earliest start of a shared query that may serve it
   */
  public record Turn(Instant due, Instant since) {}

  private final Duration period;

  @Inject
  Cadence(Settings settings) {
    period = settings.period();
  }

  /** The namespace's next tick. */
  public Turn tick(String namespace, Instant now) {
    long millis = period.toMillis();
    long phase = Math.unsignedMultiplyHigh(namespace.hashCode() * GOLDEN_RATIO, millis);
    Instant due =
        Instant.ofEpochMilli(
            now.toEpochMilli() + millis - Math.floorMod(now.toEpochMilli() - phase, millis));
    return new Turn(due, due);
  }

  /** A full period after scaling, which is usually just after the namespace's tick. */
  public Turn afterScaling(Instant scaled) {
    return offBeat(scaled.plus(period));
  }

  /** At once, for a new or edited autoscaler. Those that arrive together still share. */
  public Turn atOnce(Instant now) {
    return new Turn(now, now.minus(MOMENT));
  }

  /** For an autoscaler that another manager has run: at once, unless that has just scaled. */
  public Turn takenOver(Instant lastScaled, Instant now) {
    return lastScaled.plus(period).isAfter(now) ? afterScaling(lastScaled) : offBeat(now);
  }

  /** Whether it is time. A turn over a period away means that the clock was set back. */
  public boolean isDue(Turn turn, Instant now) {
    return !turn.due().isAfter(now) || turn.due().isAfter(now.plus(period));
  }

  /** How long after its start a shared query may serve. */
  Duration shelfLife() {
    return period.dividedBy(5);
  }

  private Turn offBeat(Instant due) {
    return new Turn(due, due.minus(shelfLife()));
  }
}
