package dev.ballast.disruption;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.SelectorIndex;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.queue.WorkQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javax.inject.Inject;

/** Which budgets select which pods. A pod's change wakes those that it matters to. */
final class Selection {
  /** How long a change that cannot tighten a budget waits for others to join it. */
  private static final Duration FOLDING = Duration.ofMillis(150);

  private final Cache<Pod> pods;
  private final Dependents dependents;
  private final WorkQueue queue;
  private final SelectorIndex budgets = new SelectorIndex();

  @Inject
  Selection(Caches caches, Dependents dependents, WorkQueue queue) {
    this.dependents = dependents;
    this.pods = caches.of(Kinds.POD);
    this.queue = queue;
    pods.onChange(this::wakeBudgets);
  }

  List<Pod> of(Key budget, Optional<Selector> selector) {
    selector.ifPresentOrElse(it -> budgets.put(budget, it), () -> budgets.remove(budget));
    return selector.map(it -> pods.matching(budget.namespace(), it)).orElse(List.of());
  }

  /** How many of a budget's pods have another budget too. */
  int shared(Key budget, List<Pod> selected) {
    Map<Map<String, String>, Boolean> byLabels = new HashMap<>();
    int shared = 0;
    for (Pod pod : selected) {
      if (byLabels.computeIfAbsent(
          pod.metadata().labels(),
          labels -> budgets.selecting(budget.namespace(), labels).size() > 1)) {
        shared++;
      }
    }
    return shared;
  }

  boolean mayBeStale() {
    return pods.trouble().isPresent();
  }

  void forget(Key budget) {
    budgets.remove(budget);
  }

  private void wakeBudgets(Change<Pod> change) {
    Pod before = change.before();
    Pod after = change.after();
    if (before != null && after != null && countsAlike(before, after)) {
      return;
    }
    String namespace = change.latest().metadata().namespace();
    Map<String, String> labels = change.latest().metadata().labels();
    for (Key budget : budgets.selecting(namespace, labels)) {
      if (mayTighten(change, owner -> dependents.rests(budget, owner.uid()))) {
        queue.add(budget);
      } else {
        queue.fold(budget, FOLDING);
      }
    }
    if (before != null && !before.metadata().labels().equals(labels)) {
      budgets.selecting(namespace, before.metadata().labels()).forEach(queue::add);
    }
  }

  /** Only a pod that turns ready, or a new one of an owner that is counted already, cannot. */
  static boolean mayTighten(Change<Pod> change, Predicate<Owner> isCounted) {
    Pod before = change.before();
    Pod after = change.after();
    if (after == null) {
      return true;
    }
    return before == null
        ? after.metadata().controller().filter(isCounted).isEmpty()
        : !after.ready() || !belongsAlike(before.metadata(), after.metadata());
  }

  private static boolean countsAlike(Pod before, Pod after) {
    return before.ready() == after.ready() && belongsAlike(before.metadata(), after.metadata());
  }

  private static boolean belongsAlike(Metadata was, Metadata is) {
    return was.isDeleting() == is.isDeleting()
        && was.labels().equals(is.labels())
        && was.controller().equals(is.controller());
  }
}
