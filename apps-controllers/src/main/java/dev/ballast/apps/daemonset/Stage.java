package dev.ballast.apps.daemonset;

/** How far one node has got in a rollout, by its pods that are not terminating. */
enum Stage {
  /** It has no pod and needs none, or has just an updated one that is available. */
  DONE,
  /** It has none, but needs one or still has one terminating. */
  EMPTY,
  /** Its one pod is updated, and not available. */
  STARTING,
  /** It has more than one pod. */
  SURGING,
  /** Its one pod is outdated, and not ready. */
  OLD_UNREADY,
  /** Its one pod is outdated and ready, but younger than {@code minReadySeconds}. */
  OLD_YOUNG,
  /** Its one pod is outdated and available. */
  OLD_AVAILABLE
}
