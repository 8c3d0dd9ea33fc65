package dev.ballast.assembly.flags;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.command.CommandException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The flags on the command line. They stay text, so a module that is loaded later reads them with
 * its own parser, and none of a module's classes is held here.
 */
public final class GivenFlags implements Flags {
  private final Map<String, String> texts;

  /** Takes each flag's occurrences. Those of a list add up; of any other flag, the last counts. */
  public GivenFlags(Map<String, List<String>> occurrences) {
    Map<String, String> joined = new LinkedHashMap<>();
    occurrences.forEach((name, values) -> joined.put(name, join(name, values)));
    texts = Collections.unmodifiableMap(joined);
  }

  private static String join(String name, List<String> values) {
    List<String> filled = values.stream().filter(value -> !value.isEmpty()).toList();
    return switch (name.equals(CoreFlags.WATCH_NAMESPACES.name())
        ? "list"
        : UpstreamFlags.type(name)) {
      case "list" -> String.join(",", filled);
      case "repeated" -> String.join("\n", filled);
      default -> values.getLast();
    };
  }

  /** Throws {@link CommandException} for a value that does not parse. */
  @Override
  public <T> T get(Flag<T> flag) {
    // A flag whose module was not there at the start is kept with dashes.
    String text =
        texts.getOrDefault(
            flag.name(), texts.getOrDefault(flag.name().replace('_', '-'), flag.fallback()));
    try {
      return flag.parser().apply(text);
    } catch (NumberFormatException _) {
      String kind = flag.type() == Integer.class ? "a whole number" : "a number";
      throw new CommandException("--%s: '%s' is not %s".formatted(flag.name(), text, kind));
    } catch (IllegalArgumentException e) {
      throw new CommandException("--%s: %s".formatted(flag.name(), e.getMessage()));
    }
  }

  @Override
  public boolean isGiven(Flag<?> flag) {
    return texts.containsKey(flag.name()) || texts.containsKey(flag.name().replace('_', '-'));
  }

  /** The value of a text flag, unless it is empty. */
  public Optional<String> nonEmpty(Flag<String> flag) {
    return Optional.of(get(flag)).filter(text -> !text.isEmpty());
  }

  /** The file that a text flag names, unless it is empty. */
  public Optional<Path> path(Flag<String> flag) {
    return nonEmpty(flag).map(Path::of);
  }

  /** The items of a text flag that is a comma list. */
  public List<String> list(Flag<String> flag) {
    return nonEmpty(flag).map(text -> List.of(text.split(",", -1))).orElse(List.of());
  }

  /** Throws {@link CommandException} unless each of {@code flags} has a value that parses. */
  public void check(Collection<Flag<?>> flags) {
    flags.forEach(this::get);
  }

  /** The text of each given flag, by name, in order. */
  public Map<String, String> texts() {
    return texts;
  }

  /** These flags, with {@code text} for {@code flag} unless that was given. */
  public GivenFlags withDefault(Flag<?> flag, String text) {
    return texts.containsKey(flag.name()) ? this : with(flag, text);
  }

  /** These flags, with {@code text} for {@code flag}. */
  public GivenFlags with(Flag<?> flag, String text) {
    Map<String, List<String>> all = new LinkedHashMap<>();
    texts.forEach((given, value) -> all.put(given, List.of(value)));
    all.put(flag.name(), List.of(text));
    return new GivenFlags(all);
  }
}
