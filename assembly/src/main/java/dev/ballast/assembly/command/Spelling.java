package dev.ballast.assembly.command;

import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** As in Kubernetes' own binaries, a flag's name may have {@code _} for {@code -}. */
final class Spelling {
  private Spelling() {}

  static String dashed(String name) {
    return name.replace('_', '-');
  }

  /** The arguments, with each flag spelt as it was declared. Values stay as they are. */
  static String[] asDeclared(CommandSpec root, String... arguments) {
    Map<String, OptionSpec> options = new HashMap<>();
    collect(root, options);
    String[] words = arguments.clone();
    boolean isValue = false;
    for (int i = 0; i < words.length && (isValue || !words[i].equals("--")); i++) {
      String name = words[i].split("=", 2)[0];
      String value = words[i].substring(name.length());
      String declared = options.containsKey(name) ? name : dashed(name);
      OptionSpec option = isValue ? null : options.get(declared);
      if (option != null) {
        words[i] = declared + value;
      }
      isValue = option != null && value.isEmpty() && option.arity().min() > 0;
    }
    return words;
  }

  private static void collect(CommandSpec command, Map<String, OptionSpec> options) {
    options.putAll(command.optionsMap());
    command.subcommands().values().forEach(child -> collect(child.getCommandSpec(), options));
  }
}
