package dev.ballast.storage.attach;

import dev.ballast.api.Flags;
import dev.ballast.api.Result;
import dev.ballast.storage.attach.AttachRules.Health;
import java.time.Instant;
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
  private final Map<String, Map<String, Instant>> deadlines = new ConcurrentHashMap<>();
  private final InstantSource clock;
  private final boolean forcing;

  @Inject
  UnmountClocks(InstantSource clock, Flags flags) {
    this.clock = clock;
    this.forcing = !flags.get(AttachDetach.NEVER_FORCE_ON_TIMEOUT);
  }

  /** Starts the clock of each disk that is newly unwanted, and drops those of the others. */
  List<Move> plan(String node, Health health, List<Placement> placements) {
    Instant now = clock.instant();
    Map<String, Instant> before = deadlines.getOrDefault(node, Map.of());
    Map<String, Instant> after =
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
                    it, health, !now.isBefore(after.getOrDefault(it.id(), Instant.MAX)))))
        .toList();
  }

  /** When the first of the disks that wait for an unmount may be forced. */
  Result nextTimeout(String node, Health health, List<Move> moves) {
    Map<String, Instant> due = deadlines.getOrDefault(node, Map.of());
    return moves.stream()
        .filter(move -> health.mayTimeOut() && move.step() == AttachRules.Step.AWAIT_UNMOUNT)
        .flatMap(move -> Stream.ofNullable(due.get(move.placement().id())))
        .map(Result::againAt)
        .reduce(Result.done(), Result::or);
  }
}
