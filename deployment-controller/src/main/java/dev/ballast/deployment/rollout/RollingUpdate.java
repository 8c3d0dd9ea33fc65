package dev.ballast.deployment.rollout;

import dev.ballast.deployment.rollout.Fleet.Member;

/**
 * One step of a rolling update. With 10 replicas, a surge of 3 and 2 unavailable, the old and new
 * sizes go 8+3, then 8+5 once two old pods are gone, 3+5 once five new ones are available, then
 * 3+10 and 0+10.
 */
final class RollingUpdate {
  private RollingUpdate() {}

  /** The next sizes. The fleet must have a current member. */
  static int[] next(Fleet fleet) {
    int[] sizes = fleet.sizes();
    int current = fleet.current();
    Member member = fleet.members().get(current);
    long fits = Math.max(member.size(), member.footprint() + fleet.room());
    sizes[current] = (int) Math.min(fleet.replicas(), fits);

    // Old replicas beyond those needed to stay available may go, the unavailable ones first.
    long old = fleet.sum(Member::size) - member.size();
    long budget =
        old + member.availableAt(Math.min(member.size(), sizes[current])) - fleet.leastAvailable();
    for (boolean unavailableOnly : new boolean[] {true, false}) {
      for (int i = 0; i < sizes.length && budget > 0; i++) {
        if (i != current) {
          int kept = unavailableOnly ? fleet.members().get(i).availableAt(sizes[i]) : 0;
          int cut = (int) Math.min(budget, sizes[i] - kept);
          sizes[i] -= cut;
          budget -= cut;
        }
      }
    }
    return sizes;
  }

  /**
   * The step without the parts that are about to get larger: growth while old pods are still being
   * deleted, and shrinking while new pods are still starting. Waiting a moment for those turns a
   * write for each pod into one for each batch.
   */
  static int[] ripePartOf(int[] step, Fleet fleet) {
    int current = fleet.current();
    int[] ripe =
        fleet.members().get(current).available() < step[current] ? fleet.sizes() : step.clone();
    boolean deleting = fleet.sum(Member::footprint) > fleet.sum(Member::size);
    ripe[current] =
        deleting && step[current] < fleet.replicas()
            ? fleet.members().get(current).size()
            : step[current];
    return ripe;
  }
}
