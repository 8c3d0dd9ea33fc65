package dev.ballast.api.triage;

/**
 * Where the evidence ends. A wrong cause is worse than none, so it says only what was seen.
 *
 * @param source what many objects may suffer from, such as {@code node/worker-3}; else empty.
 *     Causes that have one source are told once
 * @param text the cause, as a sentence without its full stop
 * @param next the command to run, or the thing to do; may be empty
 */
public record RootCause(String source, String text, String next) {
  /** A cause that concerns one object alone. */
  public static RootCause of(String text, String next) {
    return new RootCause("", text, next);
  }

  /** Why the API server refused to create something in {@code namespace}, from its message. */
  public static RootCause ofRefusal(String namespace, String message) {
    return Refusals.cause(namespace, message);
  }

  /** The cause and the next step in one line, as an explanation's advice. */
  @Override
  public String toString() {
    return next.isEmpty() ? text : text + ". Next: " + next;
  }
}
