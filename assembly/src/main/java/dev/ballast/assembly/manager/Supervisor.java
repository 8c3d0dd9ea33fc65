package dev.ballast.assembly.manager;

import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.selection.ControllerNames;
import dev.ballast.assembly.selection.EnabledControllers;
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

  private final GivenFlags flags;
  private final Modules modules;
  private final RunningControllers controllers;
  private final StockManagerCheck stockManager;
  private final HalfManagerCheck halfManager;
  private final ControllerHost host;
  private final Operation operation;

  @Inject
  Supervisor(
      GivenFlags flags,
      Modules modules,
      RunningControllers controllers,
      StockManagerCheck stockManager,
      HalfManagerCheck halfManager,
      ControllerHost host,
      Operation operation) {
    this.flags = flags;
    this.modules = modules;
    this.controllers = controllers;
    this.stockManager = stockManager;
    this.halfManager = halfManager;
    this.host = host;
    this.operation = operation;
  }

  /** Runs until {@code stop}. A flag that cannot be read is thrown before it asks to connect. */
  public static void run(
      GivenFlags flags, Modules modules, Supplier<Connection> connecting, StopSignal stop) {
    check(flags, modules);
    try (Connection connection = connecting.get()) {
      DaggerWiring.factory().create(flags, modules, connection).supervisor().runUntil(stop);
    }
  }

  private static void check(GivenFlags flags, Modules modules) {
    flags.check(CoreFlags.MANAGER);
    if (!flags.get(CoreFlags.MODULES_ONLY) && flags.nonEmpty(CoreFlags.NAMESPACE).isPresent()) {
      throw new CommandException("-n does not narrow the manager; use --watch-namespaces");
    }
    ControllerNames.check(flags, EnabledControllers.of(flags, modules.all(), false));
    EnabledControllers.of(flags, modules.builtIn(), false)
        .withFlags()
        .forEach(controller -> flags.check(controller.flags()));
    ManagerFlags.idle(flags, modules.controllers());
  }

  private void runUntil(StopSignal stop) {
    try (host;
        operation) {
      inBackground("heap", () -> HeapWatch.runUntil(stop));
      boolean withLater = stockManager.allowsAtStart();
      StartupReport report = StartupReport.of(flags, modules.all(), withLater);
      modules.run(controllers);
      if (withLater) {
        controllers.startLater();
      }
      report.log();
      operation.start();
      // On threads of their own, so that a module that is stuck in its start cannot delay a stop.
      inBackground("modules", () -> followFolder(stop));
      inBackground(
          "stock-lease", () -> stockManager.follow(stop, this::startLater, controllers::stopLater));
      inBackground("half-manager", () -> halfManager.runUntil(stop));
      inBackground("unserved-apis", () -> UnservedApiLog.runUntil(stop, host));
      stop.await();
      LOG.info("Stopping");
    }
  }

  private static void inBackground(String name, Runnable work) {
    Thread.ofPlatform().daemon().name(name).start(work);
  }

  private void startLater() {
    try {
      controllers.startLater();
    } catch (RuntimeException e) {
      LOG.error("Cannot start the later controllers: {}", e.getMessage());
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
