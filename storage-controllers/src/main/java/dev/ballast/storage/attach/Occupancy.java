package dev.ballast.storage.attach;

import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.storage.disk.Disk;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a disk for one node off all others.
 *
 * <p>Nodes are reconciled at the same time, so a node <em>holds</em> a disk from before the write
 * that brings it there until the caches show that write. If the write gets no clear answer it may
 * still land, and the hold lasts until the server must have given up. A node that is turned away is
 * woken when the one in its way changes.
 */
@Singleton
final class Occupancy {
  /** Longer than the API server works on any request. */
  static final Duration DOUBT = Duration.ofSeconds(65);

  private static final Duration RECHECK = Duration.ofSeconds(5);

  /** The node that is in the way, and when to ask again even if it does not change. */
  record Obstacle(String node, Result again) {}

  private record Hold(String node, String placement, @Nullable Instant doubtEnds) {}

  private final Map<Disk, Hold> holds = new HashMap<>();
  private final Map<String, Set<String>> waitingFor = new HashMap<>();
  private final Whereabouts whereabouts;
  private final WorkQueue queue;
  private final InstantSource clock;

  @Inject
  Occupancy(Whereabouts whereabouts, WorkQueue queue, InstantSource clock) {
    this.whereabouts = whereabouts;
    this.queue = queue;
    this.clock = clock;
  }

  /**
   * Takes the hold for a move, which {@link #write} must follow, or says what is in the way.
   *
   * @param preferred other nodes that are to get the disk first
   */
  synchronized Optional<Obstacle> enter(
      String node, Move move, Supplier<Stream<String>> preferred) {
    if (move.want().source().shared()) {
      return Optional.empty();
    }
    Disk disk = move.want().disk();
    Instant now = clock.instant();
    holds.values().removeIf(it -> !it.node.equals(node) && isOver(it, now));
    Hold hold = holds.get(disk);
    Stream<String> others =
        Stream.concat(Stream.ofNullable(hold).map(Hold::node), whereabouts.nodesThatList(disk));
    if (!move.placement().isPresent()) {
      others =
          Stream.of(others, whereabouts.nodesWithAttachment(disk), preferred.get())
              .flatMap(it -> it);
    }
    Optional<String> other = others.filter(it -> !it.equals(node)).findFirst();
    if (other.isEmpty()) {
      holds.put(
          disk,
          new Hold(
              node,
              move.placement().id(),
              hold == null || hold.doubtEnds == null ? null : now.plus(DOUBT)));
      return Optional.empty();
    }
    waitingFor.computeIfAbsent(other.get(), _ -> new HashSet<>()).add(node);
    return Optional.of(
        new Obstacle(
            other.get(), hold == null ? Result.done() : Result.againAt(now.plus(RECHECK))));
  }

  private boolean isOver(Hold hold, Instant now) {
    return hold.doubtEnds != null && !now.isBefore(hold.doubtEnds) && whereabouts.isCurrent();
  }

  /** Sends the write for moves that have entered, and ends their holds if its outcome is known. */
  void write(String node, List<Move> moves, Runnable write) {
    try {
      write.run();
      settle(node, moves);
    } catch (ApiException e) {
      failed(node, moves, e.isTransient() || e.isAlreadyExists());
      throw e;
    }
  }

  /** Ends the holds of these moves: the caches show their disks on the node. */
  synchronized void settle(String node, List<Move> moves) {
    if (holds.values().removeIf(hold -> isOf(hold, node, moves))) {
      changed(node);
    }
  }

  // A refusal says nothing about an earlier request that is still in doubt.
  private synchronized void failed(String node, List<Move> moves, boolean mayLand) {
    if (mayLand) {
      Instant end = clock.instant().plus(DOUBT);
      holds.replaceAll(
          (_, hold) -> isOf(hold, node, moves) ? new Hold(node, hold.placement, end) : hold);
    } else if (holds.values().removeIf(hold -> isOf(hold, node, moves) && hold.doubtEnds == null)) {
      changed(node);
    }
  }

  private static boolean isOf(Hold hold, String node, List<Move> moves) {
    return hold.node.equals(node)
        && moves.stream().anyMatch(move -> move.placement().id().equals(hold.placement));
  }

  /** Wakes the nodes that this one was in the way of. */
  synchronized void changed(String node) {
    Stream.ofNullable(waitingFor.remove(node))
        .flatMap(Set::stream)
        .map(Key::of)
        .forEach(queue::add);
  }
}
