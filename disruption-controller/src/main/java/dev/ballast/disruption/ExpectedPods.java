package dev.ballast.disruption;

import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * How many pods a budget expects.
 *
 * @param counted the selected pods that may count as healthy
 */
record ExpectedPods(int expected, List<Pod> counted, List<Trouble> troubles) {
  static ExpectedPods of(
      Rule rule, List<Pod> pods, Function<Owner, Backing> backings, boolean ignoreUnscalable) {
    return rule.needsScale()
        ? ofOwners(pods, backings, ignoreUnscalable)
        : new ExpectedPods(rule instanceof Rule.Neither ? 0 : pods.size(), pods, List.of());
  }

  /** Adds up the scale of the pods' workloads, each once. */
  private static ExpectedPods ofOwners(
      List<Pod> pods, Function<Owner, Backing> backings, boolean ignoreUnscalable) {
    Map<String, Integer> scales = new HashMap<>();
    Map<String, Integer> unscalable = new TreeMap<>();
    Map<Problem, Set<String>> unknown = new HashMap<>();
    List<Pod> counted = new ArrayList<>(pods.size());
    int unmanaged = 0;
    for (Pod pod : pods) {
      Optional<Owner> owner = pod.metadata().controller();
      if (owner.isEmpty()) {
        unmanaged++;
        counted.add(pod);
        continue;
      }
      switch (backings.apply(owner.get())) {
        case Backing.Scaled(String uid, int replicas) -> {
          scales.merge(uid, replicas, Math::max);
          counted.add(pod);
        }
        case Backing.Unscalable(String kind) when ignoreUnscalable ->
            unscalable.merge(kind, 1, Integer::sum);
        case Backing.Unscalable(String kind) ->
            unknown
                .computeIfAbsent(new Problem(kind, "no scale subresource"), _ -> new TreeSet<>())
                .add(owner.get().name());
        case Backing.Unknown(String kind, String name, String problem) ->
            unknown.computeIfAbsent(new Problem(kind, problem), _ -> new TreeSet<>()).add(name);
      }
    }
    List<Trouble> troubles = new ArrayList<>();
    unknown.forEach((problem, owners) -> troubles.add(problem.with(owners)));
    unscalable.forEach((kind, count) -> troubles.add(Trouble.unscalable(kind, count)));
    if (unmanaged > 0) {
      troubles.add(Trouble.unmanaged(unmanaged));
    }
    long expected = scales.values().stream().mapToLong(Integer::longValue).sum();
    return new ExpectedPods(Math.clamp(expected, 0, Integer.MAX_VALUE), counted, troubles);
  }

  private record Problem(String kind, String text) {
    Trouble with(Set<String> owners) {
      String who =
          owners.size() == 1
              ? kind + " " + owners.iterator().next()
              : owners.size() + " owners of kind " + kind;
      return Trouble.closing(kind + " " + text, who + ": " + text);
    }
  }
}
