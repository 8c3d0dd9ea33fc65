package dev.ballast.housekeeping.garbage;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Owner;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.inject.Inject;

/**
 * Reconciles one object of any resource.
 *
 * <p>The graph only nominates. Each owner is then looked up on the server, and the write carries
 * the version whose references were judged: if the object was adopted or orphaned meanwhile, the
 * server refuses it. That is as safe as reading the object first, at half the requests.
 */
final class Collector implements Reconciler<Key> {
  private static final Duration UNWATCHED_OWNER = Duration.ofSeconds(30);
  private static final Duration FILLING_CACHE = Duration.ofSeconds(1);

  private final OwnerGraph graph;
  private final Owners owners;
  private final Finalizers finalizers;
  private final Edits edits;
  private final Holds holds;
  private final InstantSource clock;

  @Inject
  Collector(
      OwnerGraph graph,
      Owners owners,
      Finalizers finalizers,
      Edits edits,
      Holds holds,
      InstantSource clock) {

    this.graph = graph;
    this.owners = owners;
    this.finalizers = finalizers;
    this.edits = edits;
    this.holds = holds;
    this.clock = clock;
  }

  @Override
  public Result reconcile(Key key) {

    return graph
        .find(key)
        .flatMap(item -> edits.onCurrent(item, this::collect))
        .orElse(Result.done());
  }

  private Result collect(Item item) {
    if (item.isOrphaning()) {
      return finalizers.orphan(item);
    }
    if (item.isWaiting()) {
      return finalizers.awaitDependents(item);
    }
    if (item.metadata().isDeleting() || graph.showsOwnersAlive(item)) {
      return Result.done();
    }
    if (item.metadata().owners().stream().anyMatch(this::isFilling)) {
      return Result.againAt(clock.instant().plus(FILLING_CACHE));
    }
    Map<Owner, Standing> standings = new LinkedHashMap<>();
    item.metadata().owners().forEach(owner -> standings.put(owner, owners.standing(item, owner)));
    switch (Fate.of(item.metadata(), standings, !graph.dependents(item).isEmpty())) {
      case Fate.Delete(var propagation) -> edits.delete(item, propagation);
      case Fate.Trim(var remaining) -> edits.setOwners(item, remaining);
      case Fate.Keep() -> {}
    }
    return followUp(item, standings);
  }

  /** At start-up, waiting a moment for the owners' cache saves a lookup for each of them. */
  private boolean isFilling(Owner reference) {
    return graph
        .sourceOf(reference)
        .filter(source -> source.isFilling(clock.instant(), ResourceMonitors.FILLING))
        .isPresent();
  }

  private Result followUp(Item item, Map<Owner, Standing> standings) {
    Result result = Result.done();
    for (var entry : standings.entrySet()) {
      switch (entry.getValue()) {
        case Standing.Unresolved(var reason, var message) -> holds.report(item, reason, message);
        case Standing.Unreachable(var cause) -> {
          String message =
              "Kept, as its owner %s cannot be looked up: %s"
                  .formatted(Owners.describe(entry.getKey()), cause.getMessage());
          return holds.retry(
              item, "OwnerUnknown", message, cause.retryAfter().orElse(Duration.ZERO));
        }
        // No watch is sure to report the end of an owner that the graph does not show.
        case Standing.Living() when graph.owner(item, entry.getKey()).isEmpty() ->
            result = Result.againAt(clock.instant().plus(UNWATCHED_OWNER));
        default -> {}
      }
    }
    return result;
  }
}
