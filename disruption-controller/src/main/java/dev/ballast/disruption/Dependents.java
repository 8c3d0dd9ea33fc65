package dev.ballast.disruption;

import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Which budgets rest on the scale of which owners, by the owners' UIDs. */
@Singleton
final class Dependents {
  private final WorkQueue queue;
  private final Map<String, Set<Key>> budgetsByOwner = new HashMap<>();
  private final Map<Key, Set<String>> ownersByBudget = new HashMap<>();

  @Inject
  Dependents(WorkQueue queue) {
    this.queue = queue;
  }

  /** Call it before reading the owner, so that no change to the owner is missed. */
  synchronized void add(Key budget, String owner) {
    if (ownersByBudget.computeIfAbsent(budget, _ -> new HashSet<>(4)).add(owner)) {
      budgetsByOwner.computeIfAbsent(owner, _ -> new HashSet<>(2)).add(budget);
    }
  }

  /** Drops the budget's other owners, and returns those on which no budget rests any more. */
  synchronized List<String> retain(Key budget, Set<String> kept) {
    List<String> unused = new ArrayList<>();
    Set<String> owners = ownersByBudget.getOrDefault(budget, new HashSet<>());
    for (String owner : owners) {
      if (!kept.contains(owner) && drop(owner, budget)) {
        unused.add(owner);
      }
    }
    owners.retainAll(kept);
    if (owners.isEmpty()) {
      ownersByBudget.remove(budget);
    }
    return unused;
  }

  synchronized boolean rests(Key budget, String owner) {
    return ownersByBudget.getOrDefault(budget, Set.of()).contains(owner);
  }

  void wake(String owner) {
    budgetsOf(owner).forEach(queue::add);
  }

  private synchronized List<Key> budgetsOf(String owner) {
    return List.copyOf(budgetsByOwner.getOrDefault(owner, Set.of()));
  }

  private boolean drop(String owner, Key budget) {
    return budgetsByOwner.computeIfPresent(
            owner, (_, budgets) -> budgets.remove(budget) && budgets.isEmpty() ? null : budgets)
        == null;
  }
}
