package dev.ballast.assembly.manager;

import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.operation.Operation;
import java.time.Duration;
import java.util.function.Supplier;
import javax.inject.Inject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The manager's life: start the controllers, follow the modules folder, and stop in order. */
public final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final Duration FOLDER_POLL = Duration.ofMillis(400);

  private final Modules modules;
  private final RunningControllers controllers;
  private final ControllerHost host;
  private final Operation operation;

  @Inject
  Supervisor(
      Modules modules, RunningControllers controllers, ControllerHost host, Operation operation) {
    this.modules = modules;
    this.controllers = controllers;
    this.host = host;
    this.operation = operation;
  }

  /** Runs until {@code stop}. A bad flag is thrown before the connection is asked for. */
  public static void run(
      GivenFlags flags, Modules modules, Supplier<Connection> connecting, StopSignal stop) {
    Review review = Review.of(flags, modules.controllers());
    modules.builtIn().forEach(module -> flags.check(module.flags()));
    try (Connection connection = connecting.get()) {
      Supervisor supervisor =
          DaggerWiring.factory().create(flags, modules, connection).supervisor();
      review.log();
      supervisor.runUntil(stop);
    }
  }

  private void runUntil(StopSignal stop) {
    try (host;
        operation) {
      Thread.ofPlatform().daemon().name("heap").start(() -> HeapWatch.runUntil(stop));
      modules.run(controllers);
      operation.start();
      // On a thread of its own, so that a module that is stuck in its start cannot delay a stop.
      Thread.ofPlatform().daemon().name("modules").start(() -> followFolder(stop));
      stop.await();
      LOG.info("Stopping");
    }
  }

  private void followFolder(StopSignal stop) {
    while (modules.hasFolder() && !stop.await(FOLDER_POLL)) {
      try {
        modules.poll();
      } catch (RuntimeException e) {
        LOG.error("Cannot follow the modules folder", e);
      }
    }
  }
}
