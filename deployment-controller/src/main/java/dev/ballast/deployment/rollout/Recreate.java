package dev.ballast.deployment.rollout;

/** One step of a Recreate rollout: every old pod is gone before the first new one is made. */
final class Recreate {
  private Recreate() {}

  /** The next sizes. The fleet must have a current member. */
  static int[] next(Fleet fleet) {
    int current = fleet.current();
    int[] sizes = new int[fleet.members().size()];
    sizes[current] =
        fleet.isDrainedExcept(current)
            ? fleet.replicas()
            : Math.min(fleet.replicas(), fleet.members().get(current).size());
    return sizes;
  }
}
