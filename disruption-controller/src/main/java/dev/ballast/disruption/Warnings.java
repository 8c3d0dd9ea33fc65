package dev.ballast.disruption;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.ballast.api.Events;
import dev.ballast.api.object.Kinds;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudget;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends an event when one budget's trouble appears, and none while it lasts. A trouble that comes
 * and goes with short-lived pods is sent at most twice in ten minutes.
 */
final class Warnings {
  private static final Duration WINDOW = Duration.ofMinutes(10);
  private static final int PER_WINDOW = 2;

  private final Events events;
  private final List<Sent> recent = new ArrayList<>();
  private @Nullable Set<String> lastCauses;

  private record Sent(String cause, Instant time) {}

  Warnings(Events events) {
    this.events = events;
  }

  /**
   * Takes the budget's present troubles.
   *
   * @param settled whether its status was already right. If it is so at first sight, the last
   *     manager saw these troubles and has reported them.
   */
  void report(PodDisruptionBudget budget, List<Trouble> troubles, boolean settled, Instant now) {

    Set<String> causes = troubles.stream().map(Warnings::identity).collect(toUnmodifiableSet());
    Set<String> known = Objects.requireNonNullElse(lastCauses, settled ? causes : Set.of());
    recent.removeIf(sent -> sent.time().plus(WINDOW).isBefore(now));
    for (Trouble trouble : troubles) {
      String cause = identity(trouble);
      if (!known.contains(cause)
          && recent.stream().filter(sent -> sent.cause().equals(cause)).count() < PER_WINDOW) {
        recent.add(new Sent(cause, now));
        send(budget, trouble);
      }
    }
    lastCauses = causes;
  }

  private void send(PodDisruptionBudget budget, Trouble trouble) {
    if (trouble.equals(Trouble.NO_PODS)) {
      events.normal(Kinds.BUDGET, budget, trouble.reason(), trouble.message());
    } else {
      String consequence = trouble.closes() ? "No disruption is allowed. " : "";
      events.warning(Kinds.BUDGET, budget, trouble.reason(), consequence + trouble.message());
    }
  }

  private static String identity(Trouble trouble) {
    return trouble.reason() + "/" + trouble.cause();
  }
}
