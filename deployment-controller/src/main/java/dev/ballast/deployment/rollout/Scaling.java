package dev.ballast.deployment.rollout;

import static java.util.Comparator.comparingInt;

import dev.ballast.deployment.rollout.Fleet.Member;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Follows a change of {@code replicas} without advancing the rollout. Sets keep their proportions:
 * with a surge of 3, going from 10 to 15 replicas turns 8+5 into 11+7.
 */
final class Scaling {
  private Scaling() {}

  /** Whether a set that has replicas was sized for another count than today's. */
  static boolean isDue(Fleet fleet) {
    return fleet.members().stream().anyMatch(it -> it.isSizedForOtherThan(fleet.replicas()));
  }

  /** The next sizes. Only sets of a Deployment that {@code rolls} may run side by side. */
  static int[] next(Fleet fleet, boolean rolls) {
    int[] sizes = fleet.sizes();
    List<Integer> active =
        IntStream.range(0, sizes.length).filter(i -> sizes[i] > 0).boxed().toList();
    if (sizes.length == 0) {
      return sizes;
    }
    if (active.size() <= 1) {
      int latest = fleet.current() == Fleet.NONE ? sizes.length - 1 : fleet.current();
      int only = active.isEmpty() ? latest : active.getFirst();
      if (rolls || sizes[only] > 0 || fleet.isDrainedExcept(only)) {
        sizes[only] = fleet.replicas();
      }
    } else if (isSaturated(fleet)) {
      active.stream().filter(i -> i != fleet.current()).forEach(i -> sizes[i] = 0);
    } else if (rolls) {
      share(fleet, active, sizes);
      keepAvailable(fleet, sizes);
    }
    keepWithinSurge(fleet, sizes);
    return sizes;
  }

  private static boolean isSaturated(Fleet fleet) {
    if (fleet.current() == Fleet.NONE) {
      return false;
    }
    Member current = fleet.members().get(fleet.current());
    int replicas = fleet.replicas();
    return current.size() == replicas
        && current.sizedFor() == replicas
        && current.available() == replicas;
  }

  private static void share(Fleet fleet, List<Integer> active, int[] sizes) {
    int total = fleet.replicas() == 0 ? 0 : fleet.mostPods();
    long left = total - fleet.sum(Member::size);
    boolean growing = left > 0;
    List<Integer> largestFirst =
        active.stream()
            .sorted(comparingInt((Integer i) -> -sizes[i]).thenComparingInt(i -> growing ? -i : i))
            .toList();
    for (int i : largestFirst) {
      int shareOf = fleet.members().get(i).shareOf();
      if (left != 0 && shareOf > 0) {
        long wanted = Math.round((double) sizes[i] * total / shareOf) - sizes[i];
        long change = growing ? Math.min(wanted, left) : Math.max(wanted, left);
        sizes[i] = (int) (sizes[i] + change);
        left -= change;
      }
    }
    for (int i : largestFirst) {
      long change = Math.max(left, -sizes[i]);
      sizes[i] = (int) (sizes[i] + change);
      left -= change;
    }
  }

  // Proportions know nothing of health. Going from 13 to 12 replicas with a surge of 25% would turn
  // 13 good and 4 broken pods into 11+4, although none may be unavailable. This makes it 12+3.
  private static void keepAvailable(Fleet fleet, int[] sizes) {
    long lacking = fleet.leastAvailable() - fleet.availableAt(sizes);
    long restored = 0;
    for (int i = 0; i < sizes.length && restored < lacking; i++) {
      Member member = fleet.members().get(i);
      int back =
          Math.clamp(member.availableAt(member.size()) - sizes[i], 0, (int) (lacking - restored));
      sizes[i] += back;
      restored += back;
    }
    for (int i = 0; i < sizes.length && restored > 0; i++) {
      int cut = (int) Math.min(restored, sizes[i] - fleet.members().get(i).availableAt(sizes[i]));
      sizes[i] -= cut;
      restored -= cut;
    }
  }

  // Growth that must wait for other sets' pods to go is left to a later step.
  private static void keepWithinSurge(Fleet fleet, int[] sizes) {
    long room = Math.max(0, fleet.room());
    for (int i = sizes.length - 1; i >= 0; i--) {
      int footprint = fleet.members().get(i).footprint();
      if (sizes[i] > footprint) {
        int growth = (int) Math.min(room, sizes[i] - footprint);
        sizes[i] = footprint + growth;
        room -= growth;
      }
    }
  }
}
