package dev.ballast.assembly.command;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.command.Session;
import dev.ballast.assembly.demo.DemoCommand;
import dev.ballast.assembly.explain.ExplainCommand;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.manifests.ManifestsCommand;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.preflight.PreflightCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The subcommands: Ballast's own, then the modules'. */
record Commands(Modules modules, Session session, Supplier<GivenFlags> flags) {
  private static final Logger LOG = LoggerFactory.getLogger(Commands.class);

  /** The commands that describe a manager, and so take its flags. */
  static final List<String> WITH_MANAGER_FLAGS = List.of("controllers", "manifests", "preflight");

  /** Models of the commands that {@code words} name, or else of all: making one is slow. */
  Map<String, CommandSpec> forWords(List<String> words) {
    Map<String, Object> commands = new LinkedHashMap<>();
    own().forEach(command -> commands.put(name(command), command));
    modules.all().forEach(module -> addFrom(module, commands));
    if (words.stream().anyMatch(commands::containsKey) && !words.contains("completion")) {
      commands.keySet().retainAll(words);
    }
    Map<String, CommandSpec> models = new LinkedHashMap<>();
    commands.forEach((name, command) -> {
      try {
        models.put(name, CommandSpec.forAnnotatedObject(command));
      } catch (RuntimeException | LinkageError e) {
        LOG.error("The command '{}' is broken: {}", name, e.toString());
      }
    });
    return models;
  }

  private List<Object> own() {
    return List.of(
        new ExplainCommand(
            session,
            modules.all().stream()
                .flatMap(it -> it.ask(ControllerModule::explainers).stream())
                .toList()),
        new ControllersCommand(modules, flags, session.out()),
        new ManifestsCommand(modules, flags, session.out()),
        new PreflightCommand(modules, flags, session.out()),
        new DemoCommand(),
        new CompletionCommand(session.out()));
  }

  private void addFrom(LoadedModule module, Map<String, Object> commands) {
    try {
      for (Object command : module.entry().commands(session)) {
        if (commands.putIfAbsent(name(command), command) != null) {
          LOG.error("{} cannot add the command '{}': the name is taken", module, name(command));
        }
      }
    } catch (RuntimeException | LinkageError e) {
      LOG.error("{} cannot add its commands: {}", module, e.toString());
    }
  }

  private static String name(Object command) {
    Command annotation = command.getClass().getAnnotation(Command.class);
    if (annotation == null) {
      throw new IllegalArgumentException(command.getClass().getName() + " lacks @Command");
    }
    return annotation.name();
  }
}
