package dev.ballast.runtime.cache;

import dev.ballast.runtime.wire.Scope;

/** Why a cache is not full and watching. */
public record Trouble(Cause cause, String message) {
  static Trouble filling(Scope scope) {
    return new Trouble(Cause.FILLING, "still listing " + scope);
  }

  /** What it takes to end the trouble. */
  public enum Cause {
    /** Only time. */
    FILLING,
    /** The server must offer the kind. */
    NO_SUCH_KIND,
    /** Our identity needs a permission. */
    FORBIDDEN,
    /** The server, or the way to it, must recover. */
    FAILING
  }
}
