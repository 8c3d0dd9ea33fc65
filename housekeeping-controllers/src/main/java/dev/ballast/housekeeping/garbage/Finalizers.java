package dev.ballast.housekeeping.garbage;

import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Owner;
import dev.ballast.housekeeping.garbage.OwnerGraph.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import javax.inject.Inject;

/** Lets an owner go once its dependents are orphaned, or deleted, as its finalizer asks. */
final class Finalizers {
  private static final int PATCHES_AT_ONCE = 8;
  private static final Duration WATCH_LAG = Duration.ofSeconds(2);
  private static final Duration FILLING_CACHE = Duration.ofMillis(500);

  private final ResourceMonitors monitors;
  private final OwnerGraph graph;
  private final DependentLister lister;
  private final Owners owners;
  private final Edits edits;
  private final Holds holds;
  private final InstantSource clock;

  @Inject
  Finalizers(
      ResourceMonitors monitors,
      OwnerGraph graph,
      DependentLister lister,
      Owners owners,
      Edits edits,
      Holds holds,
      InstantSource clock) {
    this.monitors = monitors;
    this.graph = graph;
    this.lister = lister;
    this.owners = owners;
    this.edits = edits;
    this.holds = holds;
    this.clock = clock;
  }

  /**
   * A dependent that is missed here is orphaned when it shows, if this leader still leads. So only
   * a built-in resource that can be neither watched nor listed holds the owner.
   */
  Result orphan(Item owner) {
    monitors.sync();
    DependentLister.Listing listing = lister.of(owner, _ -> true);
    List<String> obstacles = new ArrayList<>();
    listing
        .unread()
        .forEach((source, cause) -> {
          if (source.isBuiltIn() && source.isTroubled()) {
            obstacles.add(source.type() + " cannot be listed: " + cause);
          }
        });
    listing.dependents().stream()
        .gather(Gatherers.mapConcurrent(PATCHES_AT_ONCE, dependent -> release(dependent, owner)))
        .flatMap(Optional::stream)
        .forEach(obstacles::add);
    if (!obstacles.isEmpty()) {
      String more = obstacles.size() == 1 ? "" : " (and %d more)".formatted(obstacles.size() - 1);
      String message = "Held until its dependents can be orphaned: " + obstacles.getFirst() + more;
      return holds.retry(owner, "OrphaningBlocked", message, Duration.ZERO);
    }
    owners.sawOrphaning(owner);
    edits.removeFinalizer(owner, Item.ORPHAN);
    return Result.done();
  }

  /** Returns what went wrong, if anything. */
  private Optional<String> release(Item dependent, Item owner) {
    try {
      edits.onCurrent(
          dependent,
          current -> {
            List<Owner> others = new ArrayList<>(current.metadata().owners());
            if (others.removeIf(reference -> reference.uid().equals(owner.uid()))) {
              edits.setOwners(current, others);
            }
            return current;
          });
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of(dependent + " cannot be patched: " + e.getMessage());
    }
  }

  /** A dependent that is missed here still goes, only later, so healthy caches are believed. */
  Result awaitDependents(Item owner) {
    if (isBlocked(owner, graph.dependents(owner))) {
      return Result.done();
    }
    Instant now = clock.instant();
    if (graph.sourcesInReachOf(owner).stream()
        .anyMatch(source -> source.isFilling(now, DependentLister.PATIENCE))) {
      return Result.againAt(now.plus(FILLING_CACHE));
    }
    if (isBlocked(owner, lister.of(owner, Source::isTroubled).dependents())) {
      return Result.againAt(clock.instant().plus(WATCH_LAG));
    }
    edits.removeFinalizer(owner, Item.FOREGROUND);
    return Result.done();
  }

  /** A dependent that is itself waiting for the owner would wait for ever, and does not count. */
  private boolean isBlocked(Item owner, List<Item> dependents) {
    return dependents.stream().anyMatch(it -> it.blocks(owner) && !graph.waitsFor(it, owner));
  }
}
