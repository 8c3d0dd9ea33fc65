package dev.ballast.api;

import java.time.Instant;

/** When an object needs another reconcile even if nothing changes. */
public sealed interface Result {
  /** Only a change wakes the object. */
  static Result done() {
    return new Done();
  }

  /** Wakes the object at {@code time} by the term's clock, or sooner if it changes. */
  static Result againAt(Instant time) {
    return new Again(time);
  }

  /**
   * Backs off as after a failure, with nothing logged. It outranks any time in {@link #or}, and is
   * an {@link Again} at the earliest time there is.
   */
  static Result retry() {
    return new Again(Instant.MIN);
  }

  /** Whichever of the two results wakes the object first. */
  default Result or(Result other) {
    if (this instanceof Again(Instant mine)) {
      return other instanceof Again(Instant theirs) && theirs.isBefore(mine) ? other : this;
    }
    return other;
  }

  /** See {@link #done}. */
  record Done() implements Result {}

  /**
   * See {@link #againAt}.
   *
   * @param time when to reconcile again
   */
  record Again(Instant time) implements Result {}
}
