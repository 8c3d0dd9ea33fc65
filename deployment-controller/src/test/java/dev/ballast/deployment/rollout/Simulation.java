package dev.ballast.deployment.rollout;

import dev.ballast.api.workload.Bounds;
import dev.ballast.api.workload.IntOrPercent;
import dev.ballast.deployment.rollout.Fleet.Member;
import java.util.ArrayList;
import java.util.List;

/**
 * ReplicaSets whose pods come, go and turn available one at a time, in an order that a test picks.
 */
final class Simulation {
  private static final class Set {
    int size;
    int pods;
    int available;
    int sizedFor;
    int shareOf;
  }

  private final IntOrPercent surge;
  private final IntOrPercent unavailable;
  private final List<Set> sets = new ArrayList<>();
  private int replicas;
  private int current;

  Simulation(int replicas, IntOrPercent surge, IntOrPercent unavailable) {
    this.replicas = replicas;
    this.surge = surge;
    this.unavailable = unavailable;
    release();
    resize(new int[] {replicas});
    sets.getFirst().pods = replicas;
    sets.getFirst().available = replicas;
  }

  Fleet fleet() {
    return new Fleet(
        replicas,
        Bounds.of(surge, unavailable, replicas),
        sets.stream()
            .map(it ->
                new Member(it.size, it.pods, it.available, it.pods == 0, it.sizedFor, it.shareOf))
            .toList(),
        current);
  }

  void release() {
    current = sets.size();
    sets.add(new Set());
  }

  void undo(int pick) {
    current = pick % sets.size();
  }

  void scale(int replicas) {
    this.replicas = replicas;
  }

  /** One decision of the controller. */
  void reconcile(boolean patient) {
    Fleet fleet = fleet();
    if (Scaling.isDue(fleet)) {
      resize(Scaling.next(fleet, true));
    } else {
      int[] step = RollingUpdate.next(fleet);
      resize(patient ? RollingUpdate.ripePartOf(step, fleet) : step);
    }
  }

  /** A set creates or deletes one pod, an unavailable one first. */
  void movePod(int pick) {
    Set set = sets.get(pick % sets.size());
    set.pods += Integer.signum(set.size - set.pods);
    set.available = Math.min(set.available, set.pods);
  }

  void readyPod(int pick) {
    Set set = sets.get(pick % sets.size());
    set.available = Math.min(set.pods, set.available + 1);
  }

  void failPod(int pick) {
    Set set = sets.get(pick % sets.size());
    set.available = Math.max(0, set.available - 1);
  }

  /** Every set reaches its size, but only the current one's pods turn available. */
  void settle() {
    for (Set set : sets) {
      set.pods = set.size;
      set.available = Math.min(set.available, set.size);
    }
    sets.get(current).available = sets.get(current).size;
  }

  boolean isComplete() {
    return sets.get(current).available == replicas && fleet().sum(Member::footprint) == replicas;
  }

  private void resize(int[] sizes) {
    int total = fleet().mostPods();
    for (int i = 0; i < sizes.length; i++) {
      Set set = sets.get(i);
      if (set.size != sizes[i] || (set.size > 0 && set.sizedFor != replicas)) {
        set.size = sizes[i];
        set.sizedFor = replicas;
        set.shareOf = total;
      }
    }
  }
}
