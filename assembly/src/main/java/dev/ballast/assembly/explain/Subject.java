package dev.ballast.assembly.explain;

import static java.util.stream.Collectors.joining;

import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.object.ResourceType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What the user asks about.
 *
 * @param explainer who knows its kind
 * @param name its name
 */
record Subject(Explainer explainer, String name) {
  /**
   * Reads {@code KIND/NAME ...} or {@code KIND NAME ...}, with any of kubectl's spellings of a
   * kind.
   */
  static List<Subject> parse(List<String> words, List<Explainer> explainers) {
    return (words.getFirst().contains("/")
            ? words.stream()
            : words.stream().skip(1).map(name -> words.getFirst() + "/" + name))
        .map(text -> parse(text, explainers))
        .toList();
  }

  private static Subject parse(String text, List<Explainer> explainers) {
    String[] parts = text.split("/", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].matches("\\.{0,2}")) {
      throw new CommandException("'" + text + "' is not KIND/NAME, such as deployment/web");
    }
    return new Subject(explainerOf(parts[0], explainers, "no module explains '%s'"), parts[1]);
  }

  /** Reads a bare kind, or several with commas between them. */
  static List<Explainer> kinds(String text, List<Explainer> explainers) {
    return Stream.of(text.split(",", -1))
        .map(kind ->
            explainerOf(
                kind, explainers, "'%s' is not KIND/NAME, nor a kind that a module explains"))
        .distinct()
        .toList();
  }

  private static Explainer explainerOf(String kind, List<Explainer> explainers, String otherwise) {
    return explainers.stream()
        .filter(explainer -> spellings(explainer).anyMatch(kind.toLowerCase(Locale.ROOT)::equals))
        .findFirst()
        .orElseThrow(() ->
            new CommandException(
                otherwise.replace("%s", kind)
                    + "; the kinds are "
                    + explainers.stream().map(Subject::title).sorted().collect(joining(", "))));
  }

  private static Stream<String> spellings(Explainer explainer) {
    ResourceType type = explainer.type();
    return Stream.concat(Stream.of(singular(type), type.plural()), explainer.shortNames().stream())
        .flatMap(name ->
            Stream.of(
                name, name + "." + type.group(), name + "." + type.version() + "." + type.group()));
  }

  private static String title(Explainer explainer) {
    return singular(explainer.type())
        + explainer.shortNames().stream().map(name -> " (" + name + ")").collect(joining());
  }

  private static String singular(ResourceType type) {
    return type.kind().toLowerCase(Locale.ROOT);
  }
}
