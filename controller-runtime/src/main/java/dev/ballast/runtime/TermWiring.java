package dev.ballast.runtime;

import dev.ballast.api.Controller;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A term whose reconciler is being made. That is a module's code and may hang, so it runs under no
 * lock, and never on the thread that renews the Lease.
 */
final class TermWiring {
  /** How long the other controllers wait for it, so that its services are offered first. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  /** After this long its controller counts as failed. It still joins if it ever finishes. */
  static final Duration DEADLINE = Duration.ofSeconds(30);

  private final Controller<?> controller;
  private final ControllerTerm term;
  private final long began = System.nanoTime();

  private volatile @Nullable Thread thread;

  TermWiring(Controller<?> controller, ControllerTerm term) {
    this.controller = controller;
    this.term = term;
  }

  /** Makes the reconciler on the caller's thread, and throws whatever that does. */
  ControllerTerm wire() {
    term.wire(controller);
    return term;
  }

  /** Runs {@code task} on a thread of the operating system, which is preempted if it spins. */
  CompletableFuture<?> inBackground(Runnable task) {
    return CompletableFuture.runAsync(
        () -> {
          thread = Thread.currentThread();
          task.run();
          thread = null;
        },
        Thread.ofPlatform().daemon().name(controller.name() + " wiring")::start);
  }

  boolean isOverdue() {
    return System.nanoTime() - began > DEADLINE.toNanos();
  }

  /** Ends the term, wired or not. */
  void abandon() {
    term.close();
    Optional.ofNullable(thread)
        .filter(it -> !it.equals(Thread.currentThread()))
        .ifPresent(Thread::interrupt);
  }
}
