package dev.ballast.storage.attach;

import java.time.Duration;
import java.util.Optional;

/** Decides what one disk needs next on one node. */
final class AttachRules {
  /** How long a kubelet that may only be cut off gets to unmount. Never shorten it. */
  static final Duration UNMOUNT_TIMEOUT = Duration.ofMinutes(6);

  /** A node's health. */
  enum Health {
    READY,
    NOT_READY,
    OUT_OF_SERVICE,
    GONE;

    static Health of(Optional<NodeVolumes> node) {
      return node.map(it -> it.outOfService() ? OUT_OF_SERVICE : it.ready() ? READY : NOT_READY)
          .orElse(GONE);
    }

    boolean mayTimeOut() {
      return this == NOT_READY || this == GONE;
    }
  }

  /** The stages of a disk's stay on a node, in order. */
  enum Step {
    /** It is not there, and should not be. */
    NOTHING,
    /** Create its attachment, once no other node has the disk. */
    CREATE,
    /** The driver is attaching it. */
    AWAIT_ATTACH,
    /** Add it to {@code volumesAttached}, once no other node lists it. */
    LIST,
    /** It is wanted and listed. */
    KEEP,
    /** It is not wanted, but the kubelet has yet to unmount it. */
    AWAIT_UNMOUNT,
    /** It is neither wanted nor in use. */
    DETACH,
    /** It is in use on a node that an operator has declared dead. */
    FORCE_OUT_OF_SERVICE,
    /** It is in use on a node that has had its time to unmount. */
    FORCE_ON_TIMEOUT,
    /** The driver is detaching it. */
    AWAIT_DETACH;

    boolean isForced() {
      return this == FORCE_OUT_OF_SERVICE || this == FORCE_ON_TIMEOUT;
    }

    boolean detaches() {
      return this == DETACH || isForced();
    }
  }

  private AttachRules() {}

  /** {@code timedOut} says that the disk has been unwanted for long enough to be forced. */
  static Step next(Placement placement, Health node, boolean timedOut) {
    if (placement.attachment() != null && placement.attachment().metadata().isDeleting()) {
      return Step.AWAIT_DETACH;
    }
    if (placement.want() != null) {
      return node == Health.GONE ? Step.NOTHING : towardsAttached(placement);
    }
    if (!placement.isPresent()) {
      return Step.NOTHING;
    }
    if (!placement.inUse()) {
      return Step.DETACH;
    }
    if (node == Health.OUT_OF_SERVICE) {
      return Step.FORCE_OUT_OF_SERVICE;
    }
    return timedOut && node.mayTimeOut() ? Step.FORCE_ON_TIMEOUT : Step.AWAIT_UNMOUNT;
  }

  private static Step towardsAttached(Placement placement) {
    if (placement.isMountable()) {
      return placement.listed() ? Step.KEEP : Step.LIST;
    }
    return placement.attachment() == null ? Step.CREATE : Step.AWAIT_ATTACH;
  }

  /** Whether {@code volumesAttached} is to have the disk, which lets the kubelet mount it. */
  static boolean isListed(Placement placement, Step step) {
    return step == Step.LIST
        || step == Step.KEEP
        || (step == Step.AWAIT_UNMOUNT && placement.isMountable());
  }
}
