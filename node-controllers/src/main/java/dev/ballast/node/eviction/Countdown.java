package dev.ballast.node.eviction;

import dev.ballast.node.model.NodeTaint;
import dev.ballast.node.model.Resident;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clocks of one pod: one for each NoExecute taint of its node. */
record Countdown(Map<NodeTaint, Countdown.Clock> clocks) {
  static final Countdown NONE = new Countdown(Map.of());

  /**
   * One taint's clock.
   *
   * @param tolerated null for ever
   * @param heldUntil the earliest that it may run out
   */
  record Clock(Instant start, @Nullable Duration tolerated, Instant heldUntil) {
    Optional<Instant> deadline() {
      return Optional.ofNullable(tolerated).map(it -> latest(start.plus(it), heldUntil));
    }
  }

  /** When the pod must go, and for which taint. */
  record Deadline(Instant time, NodeTaint taint) {}

  /**
   * Starts the clocks of new taints, drops those of taints that went, and heeds new tolerations.
   */
  Countdown next(Resident pod, List<NodeTaint> taints, Inheritance inheritance, Instant now) {
    Map<NodeTaint, Clock> next = new HashMap<>();
    for (NodeTaint taint : taints) {
      Duration tolerated = pod.tolerates(taint).orElse(null);
      Clock clock =
          Optional.ofNullable(clocks.get(taint))
              // While it was tolerated for ever no clock ran, so a toleration that is cut starts
              // one.
              .filter(it -> it.tolerated() != null)
              .or(() -> handedOver(taint, tolerated))
              .orElseGet(() -> started(pod, taint, inheritance, now));
      next.put(taint, new Clock(clock.start(), tolerated, clock.heldUntil()));
    }
    return new Countdown(Map.copyOf(next));
  }

  /**
   * When not-ready and unreachable replace each other the deadline stays, so that a node which
   * flaps between them is still emptied. The start is set back to give that very deadline.
   */
  private Optional<Clock> handedOver(NodeTaint taint, @Nullable Duration tolerated) {
    if (!taint.evictsForHealth() || tolerated == null || tolerated.isZero()) {
      return Optional.empty();
    }
    return clocks.entrySet().stream()
        .filter(it -> it.getKey().evictsForHealth() && !it.getKey().key().equals(taint.key()))
        .map(Map.Entry::getValue)
        .flatMap(old ->
            Stream.ofNullable(old.tolerated())
                .map(it ->
                    new Clock(old.start().plus(it).minus(tolerated), tolerated, old.heldUntil())))
        .findFirst();
  }

  private Clock started(Resident pod, NodeTaint taint, Inheritance inheritance, Instant now) {
    if (clocks.containsKey(taint) || !inheritance.taints().contains(taint)) {
      return new Clock(now, null, Instant.EPOCH);
    }
    Instant added = taint.timeAdded();
    Instant start = added == null ? now : latest(added, Instant.ofEpochSecond(pod.scheduled()));
    return new Clock(start.isAfter(now) ? now : start, null, inheritance.heldUntil());
  }

  /** The earliest; empty if every taint is tolerated for ever. */
  Optional<Deadline> deadline() {
    return clocks.entrySet().stream()
        .flatMap(
            it -> it.getValue().deadline().map(time -> new Deadline(time, it.getKey())).stream())
        .min(Comparator.comparing(Deadline::time));
  }

  private static Instant latest(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
