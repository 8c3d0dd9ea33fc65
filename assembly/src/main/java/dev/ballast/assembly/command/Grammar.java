package dev.ballast.assembly.command;

import dev.ballast.api.Flag;
import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.Preview;
import dev.ballast.assembly.text.Nearest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The whole command line, with the modules' flags and commands. */
final class Grammar {
  private final Options options = new Options();
  private final CommandSpec root = CommandSpec.create().name("ballast");

  Grammar(List<Flag<?>> managerFlags, Map<String, CommandSpec> commands) {
    root.usageMessage()
        .customSynopsis(
            "ballast [FLAGS]             run the controllers", "       ballast COMMAND [FLAGS]")
        .description("", "A controller-manager for Kubernetes.", "")
        .footer(
            "",
            "Every other flag of kube-controller-manager 1.34 is accepted, and named in a"
                + " warning.");
    options.add(root, List.of(Preview.VERSION));
    options.add(root, managerFlags);
    commands.forEach((name, command) -> {
      if (Commands.WITH_MANAGER_FLAGS.contains(name)) {
        command
            .usageMessage()
            .footer("", "It also takes the manager's flags: see 'ballast --help'.");
        options.add(command, CoreFlags.SHARED);
        options.add(command, managerFlags.stream().<Flag<?>>map(Grammar::hidden).toList());
      }
      root.addSubcommand(name, command);
    });
    share(root);
  }

  private static <T> Flag<T> hidden(Flag<T> flag) {
    return new Flag<>(flag.name(), flag.type(), flag.fallback(), "", flag.parser());
  }

  private void share(CommandSpec command) {
    options.add(command, CoreFlags.SHARED);
    Options.addHelp(command);
    command.usageMessage().width(110).longOptionsMaxWidth(34).abbreviateSynopsis(true);
    command.subcommands().values().forEach(child -> share(child.getCommandSpec()));
  }

  /**
   * Accepts flags that no module declares, unless they are near misses. Their jar may be yet to
   * come or damaged, which must not keep the other controllers down.
   */
  void keepForLaterModules(List<String> words) {
    for (String word : words) {
      String name = Spelling.dashed(optionName(word));
      if (name.length() > 2
          && !root.optionsMap().containsKey(optionName(word))
          && !Nearest.to(name, root.optionsMap().keySet()).isTypo()
          && !root.optionsMap().containsKey(name)) {
        LoggerFactory.getLogger(Grammar.class).warn("No module has the flag {} yet", name);
        options.add(root, List.of(Flag.toggle(name.substring(2), false, "")));
      }
    }
  }

  /** Throws {@link CommandException} for a command line that does not fit. */
  ParseResult parse(Terminal terminal, String... arguments) {
    CommandLine line =
        Options.parseLikeGo(new CommandLine(root)).setOut(terminal.out()).setErr(terminal.err());
    try {
      ParseResult parsed = line.parseArgs(Spelling.asDeclared(root, arguments));
      refuseManagerFlags(parsed);
      return parsed;
    } catch (ParameterException e) {
      throw explain(e);
    }
  }

  GivenFlags given(ParseResult parsed) {
    return options.given(parsed);
  }

  /** In {@code ballast --dry-run dc migrate}, the flag would silently mean nothing. */
  private static void refuseManagerFlags(ParseResult parsed) {
    if (!parsed.hasSubcommand()) {
      return;
    }
    String command = parsed.subcommand().commandSpec().name();
    for (OptionSpec option : parsed.matchedOptions()) {
      String name = option.longestName();
      if (!option.usageHelp()
          && !name.equals("--" + CoreFlags.DROP_IN.name())
          && !Commands.WITH_MANAGER_FLAGS.contains(command)
          && CoreFlags.SHARED.stream().noneMatch(flag -> name.equals("--" + flag.name()))) {
        throw new CommandException(
            "%s before '%s' is the manager's flag; a command's own flags go after its name"
                .formatted(name, command));
      }
    }
  }

  static CommandException explain(ParameterException failure) {
    CommandSpec command = failure.getCommandLine().getCommandSpec();
    String cause = String.valueOf(failure.getMessage());
    if (failure instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().getFirst();
      if (word.startsWith("-")) {
        // Without its value, which may be a credential.
        String name = optionName(word);
        cause = "unknown flag " + name + suggestion(name, command.optionsMap().keySet());
      } else if (!command.subcommands().isEmpty()) {
        cause = "unknown command '" + word + "'" + suggestion(word, command.subcommands().keySet());
      }
    }
    return new CommandException("%s; see '%s --help'".formatted(cause, command.qualifiedName()));
  }

  private static String suggestion(String word, Collection<String> known) {
    return Optional.of(Nearest.to(word, known))
        .filter(Nearest::isTypo)
        .map(nearest -> " (did you mean " + nearest.name() + "?)")
        .orElse("");
  }

  private static String optionName(String word) {
    return word.split("=", 2)[0];
  }
}
