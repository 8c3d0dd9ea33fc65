package dev.ballast.storage.attach;

import dev.ballast.api.Flags;
import dev.ballast.api.Result;
import dev.ballast.api.SteadyClock;
import dev.ballast.storage.attach.AttachRules.Health;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Times how long each disk has been unwanted, and so turns placements into moves. */
@Singleton
final class UnmountClocks {
  private final Map<String, Map<String, Duration>> deadlines = new ConcurrentHashMap<>();
  private final InstantSource clock;
  private final SteadyClock steady;
  private final boolean forcing;

  @Inject
  UnmountClocks(InstantSource clock, SteadyClock steady, Flags flags) {
    this.steady = steady;
    this.clock = clock;
    this.forcing = !flags.get(AttachDetach.NEVER_FORCE_ON_TIMEOUT);
  }

  /** Starts the clock of each disk that is newly unwanted, and drops those of the others. */
  List<Move> plan(String node, Health health, List<Placement> placements) {
    Duration now = steady.elapsed();
    Map<String, Duration> before = deadlines.getOrDefault(node, Map.of());
    Map<String, Duration> after =
        placements.stream()
            .filter(it -> forcing && it.want() == null && it.isPresent())
            .collect(
                Collectors.toMap(
                    Placement::id,
                    it -> before.getOrDefault(it.id(), now.plus(AttachRules.UNMOUNT_TIMEOUT))));
    deadlines.compute(node, (_, _) -> after.isEmpty() ? null : after);
    return placements.stream()
        .map(it ->
            new Move(
                it,
                AttachRules.next(
                    it,
                    health,
                    after.containsKey(it.id()) && now.compareTo(after.get(it.id())) >= 0)))
        .toList();
  }

  /** When the first of the disks that wait for an unmount may be forced. */
  Result nextTimeout(String node, Health health, List<Move> moves) {
    Map<String, Duration> due = deadlines.getOrDefault(node, Map.of());
    return moves.stream()
        .filter(move -> health.mayTimeOut() && move.step() == AttachRules.Step.AWAIT_UNMOUNT)
        .flatMap(move -> Stream.ofNullable(due.get(move.placement().id())))
        .map(deadline -> Result.againAt(clock.instant().plus(deadline.minus(steady.elapsed()))))
        .reduce(Result.done(), Result::or);
  }
}
