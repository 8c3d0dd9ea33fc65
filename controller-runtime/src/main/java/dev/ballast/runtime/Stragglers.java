package dev.ballast.runtime;

import dev.ballast.runtime.wire.TermCalls;
import java.time.Duration;
import java.util.Set;

/** Ends the reconciles that outlive their term, so that none keeps its module loaded. */
final class Stragglers {
  private static final Duration PATIENCE = Duration.ofMillis(200);
  private static final Duration LONGER_THAN_A_WRITE = Duration.ofMinutes(1);
  private static final int MOST_ROUNDS = 300;

  private Stragglers() {}

  /**
   * The term's calls end first: interrupting a thread in the middle of one could close the
   * connection that every controller shares.
   */
  static void end(Set<Thread> workers, TermCalls calls) {
    try {
      for (int round = 0; round < MOST_ROUNDS && !workers.isEmpty(); round++) {
        Thread.sleep(PATIENCE);
        calls.end(LONGER_THAN_A_WRITE);
        workers.forEach(Thread::interrupt);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
