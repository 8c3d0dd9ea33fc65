package dev.ballast.node.lifecycle;

import dev.ballast.api.Flags;

/** How fast a zone's unhealthy nodes may be given their NoExecute taint, in nodes a second. */
record EvictionRates(double normal, double secondary, double unhealthyThreshold, int largeZone) {
  private static final int FEWEST_TO_DISRUPT = 3;

  static EvictionRates of(Flags flags) {
    return new EvictionRates(
        flags.get(NodeLifecycle.RATE),
        flags.get(NodeLifecycle.SECONDARY_RATE),
        flags.get(NodeLifecycle.UNHEALTHY_THRESHOLD),
        flags.get(NodeLifecycle.LARGE_ZONE));
  }

  /**
   * Given that some zone has a ready node. One that is wholly down is emptied at the normal rate.
   */
  double in(Zone zone) {
    boolean partlyDisrupted =
        zone.unhealthy() >= FEWEST_TO_DISRUPT
            && zone.unhealthy() < zone.size()
            && (double) zone.unhealthy() / zone.size() >= unhealthyThreshold;
    if (!partlyDisrupted) {
      return normal;
    }
    return zone.size() > largeZone ? secondary : 0;
  }
}
