package dev.ballast.hpa;

/** How the autoscalers of a namespace ask for CPU and memory. */
enum Sharing {
  /** Each asks for its own pods. */
  NONE,

  /** One query serves them all. */
  ONCE_A_PERIOD,

  /** One query serves so many that a little of the saving goes on noticing load sooner. */
  BRISKLY;

  static final int BRISK_TICKS = 3;

  /** What one more request costs the servers, in pods' samples: authorization, proxying, a list. */
  private static final int REQUEST_COST = 100;

  /** Brisk ticks still leave at most one query for every ten autoscalers in a period. */
  private static final int CROWD = 10 * BRISK_TICKS;

  static Sharing of(long autoscalers, long theirPods, long allPods) {
    long together = REQUEST_COST + allPods;
    long apart = REQUEST_COST * autoscalers + theirPods;
    if (autoscalers >= CROWD && BRISK_TICKS * together <= apart) {
      return BRISKLY;
    }
    return autoscalers > 1 && together <= apart ? ONCE_A_PERIOD : NONE;
  }
}
