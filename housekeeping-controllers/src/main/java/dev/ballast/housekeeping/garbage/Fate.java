package dev.ballast.housekeeping.garbage;

import dev.ballast.api.client.Deletion.Propagation;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What becomes of an object, given the standing of each of its owners. */
sealed interface Fate {
  /** Nothing changes. */
  record Keep() implements Fate {}

  /** It stays, with only these references. */
  record Trim(List<Owner> remaining) implements Fate {}

  /** It goes. */
  record Delete(Propagation propagation) implements Fate {}

  /**
   * Decides. One owner in doubt is enough to spare the object.
   *
   * @param hasDependents whether the object has dependents of its own
   */
  static Fate of(Metadata object, Map<Owner, Standing> owners, boolean hasDependents) {
    List<Owner> remaining = new ArrayList<>();
    boolean wanted = false;
    boolean awaited = false;
    for (Owner owner : object.owners()) {
      switch (Objects.requireNonNull(owners.get(owner))) {
        case Standing.Living _ -> {
          wanted = true;
          remaining.add(owner);
        }
        case Standing.Unresolved _, Standing.Unreachable _ -> remaining.add(owner);
        case Standing.Orphaned _ -> wanted = true;
        case Standing.Waiting _ -> awaited = true;
        case Standing.Gone _ -> {}
      }
    }
    if (remaining.size() == object.owners().size()) {
      return new Keep();
    }
    if (wanted) {
      return new Trim(remaining);
    }
    return remaining.isEmpty()
        ? new Delete(propagation(object, awaited && hasDependents))
        : new Keep();
  }

  private static Propagation propagation(Metadata object, boolean dependentsFirst) {
    if (object.finalizers().contains(Item.ORPHAN)) {
      return Propagation.ORPHAN;
    }
    return dependentsFirst || object.finalizers().contains(Item.FOREGROUND)
        ? Propagation.FOREGROUND
        : Propagation.BACKGROUND;
  }
}
