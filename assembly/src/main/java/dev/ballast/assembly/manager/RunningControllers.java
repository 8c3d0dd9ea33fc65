package dev.ballast.assembly.manager;

import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.manifests.Definition;
import dev.ballast.assembly.manifests.DefinitionInstaller;
import dev.ballast.assembly.modules.Lifecycle;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.EnabledControllers.Entry;
import dev.ballast.assembly.selection.EnabledControllers.State;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Keeps each module's selected controllers in the host. */
@Singleton
final class RunningControllers implements Lifecycle {
  private static final int WIRING_SECONDS = 10;

  private final ControllerHost host;
  private final GivenFlags flags;
  private final List<LoadedModule> builtIn;
  private final Map<LoadedModule, List<HostedController>> hosted = new HashMap<>();
  private final List<HostedController> later = new ArrayList<>();
  private final Map<Boolean, EnabledControllers> choices = new ConcurrentHashMap<>();
  private volatile boolean withLater;

  @Inject
  RunningControllers(ControllerHost host, GivenFlags flags, Modules modules) {
    this.builtIn = modules.builtIn();
    this.host = host;
    this.flags = flags;
  }

  @Override
  public void start(LoadedModule module, List<LoadedModule> replaced) {
    var enabled = EnabledControllers.of(flags, List.of(module), false);
    enabled.withFlags().forEach(controller -> flags.check(controller.flags()));
    enabled.in(State.ON).forEach(this::check);
    List<HostedController> next = new ArrayList<>();
    List<HostedController> paused = new ArrayList<>();
    boolean started = false;
    try {
      enabled.in(State.ON).forEach(entry -> next.add(add(entry)));
      installer(module, enabled).ifPresent(next::add);
      if (!module.builtIn()) {
        next.forEach(HostedController::isolate);
      }
      replaced.forEach(old -> paused.addAll(hosted.getOrDefault(old, List.of())));
      paused.forEach(HostedController::stop);
      startPatiently(next);
      started = true;
    } finally {
      if (!started) {
        next.forEach(HostedController::close);
        paused.forEach(HostedController::start);
      }
    }
    replaced.forEach(this::stop);
    hosted.put(module, next);
  }

  /** Starts the selected controllers that {@link #start} held back, unless a flag is bad. */
  void startLater() {
    List<Entry> entries =
        EnabledControllers.of(flags, builtIn, true).in(State.ON).stream()
            .filter(Entry::isLater)
            .toList();
    entries.forEach(this::check);
    withLater = true;
    entries.forEach(entry -> later.add(add(entry)));
    startPatiently(later);
  }

  void stopLater() {
    later.forEach(HostedController::close);
    later.clear();
    withLater = false;
  }

  /** What is made of the built-in controllers now. Any thread may ask. */
  EnabledControllers builtIn() {
    return choices.computeIfAbsent(withLater, it -> EnabledControllers.of(flags, builtIn, it));
  }

  private void check(Entry entry) {
    flags.check(entry.controller().flags());
    try {
      entry.module().entry().check(entry.name(), flags);
    } catch (IllegalArgumentException e) {
      throw new CommandException(String.valueOf(e.getMessage()));
    }
  }

  private HostedController add(Entry entry) {
    return host.add(entry.controller(), entry.named(), flags, entry.module().services());
  }

  private Optional<HostedController> installer(LoadedModule module, EnabledControllers enabled) {
    List<String> running = enabled.names(State.ON);
    List<Definition> definitions =
        running.isEmpty() || flags.get(CoreFlags.DRY_RUN) ? List.of() : Definition.of(module);
    return definitions.isEmpty()
        ? Optional.empty()
        : Optional.of(
            host.add(
                DefinitionInstaller.declare(running.getFirst(), definitions),
                true,
                flags,
                module.services()));
  }

  /** Wiring must not block. If it does, it is interrupted, which mostly makes it fail. */
  private static void startPatiently(List<HostedController> controllers) {
    Thread starter = Thread.currentThread();
    var done = new CompletableFuture<Boolean>();
    CompletableFuture<Void> watchdog =
        done.completeOnTimeout(false, WIRING_SECONDS, TimeUnit.SECONDS)
            .thenAccept(inTime -> {
              if (!inTime) {
                starter.interrupt();
              }
            });
    try {
      controllers.forEach(HostedController::start);
    } finally {
      done.complete(true);
      watchdog.join();
      Thread.interrupted();
    }
  }

  @Override
  public Optional<String> failure(LoadedModule module) {
    return hosted.getOrDefault(module, List.of()).stream()
        .map(HostedController::state)
        .filter(state -> state.phase() == HostedController.Phase.FAILED)
        .map(HostedController.State::detail)
        .findFirst();
  }

  @Override
  public void stop(LoadedModule module) {
    AbandonedFinalizers.warn(host, hosted.getOrDefault(module, List.of()));
    hosted.getOrDefault(module, List.of()).forEach(HostedController::close);
    hosted.remove(module);
  }
}
