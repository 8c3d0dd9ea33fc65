package dev.ballast.assembly.explain;

import dev.ballast.assembly.explain.Problem.Victim;
import dev.ballast.assembly.text.Visible;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a triage into lines that hold no control character but its own colours. */
record ProblemPrinting(boolean coloured) {
  private static final int NAMED = 8;
  private static final Map<String, String> COLOURS =
      Map.of("down", "1;31", "degraded", "1;33", "warning", "1");

  List<String> text(Overview overview, String what) {
    List<String> lines = new ArrayList<>();
    int count = overview.problems().size();
    boolean partial = !overview.forbidden().isEmpty() || !overview.errors().isEmpty();
    lines.add(
        Visible.line(
            count == 0
                ? "Nothing is unhealthy " + what + (partial ? ", as far as could be read" : "")
                : count + (count == 1 ? " problem " : " problems ") + what));
    for (Problem problem : overview.problems()) {
      lines.add("");
      lines.addAll(problem(problem, overview.namespace().isEmpty()));
    }
    if (!overview.forbidden().isEmpty()) {
      lines.addAll(
          List.of(
              "",
              Visible.line("You are not allowed to " + String.join(", ", overview.forbidden()))));
    }
    overview.errors().forEach(error -> lines.add(Visible.line("Could not be read: " + error)));
    return lines;
  }

  List<String> problem(Problem problem, boolean withNamespaces) {
    Victim first = problem.objects().getFirst();
    String label = problem.severity().toUpperCase(Locale.ROOT);
    List<String> lines = new ArrayList<>();
    lines.add(
        (coloured ? "\u001b[" + COLOURS.get(problem.severity()) + "m" + label + "\u001b[0m" : label)
            + " "
            + Visible.line(
                name(first, withNamespaces)
                    + (first.symptom().isEmpty() ? "" : ": " + first.symptom())));
    List<String> beneath = new ArrayList<>(List.of(problem.cause()));
    int others = problem.objects().size() - 1;
    if (others > 0) {
      beneath.add(
          "Also affects "
              + problem.objects().stream()
                  .skip(1)
                  .limit(NAMED)
                  .map(it -> name(it, withNamespaces))
                  .collect(Collectors.joining(", "))
              + (others > NAMED ? " and " + (others - NAMED) + " more" : ""));
    }
    beneath.addAll(sequel(problem));
    beneath.forEach(line -> lines.add("  " + Visible.line(line)));
    return lines;
  }

  /** The lines that follow a cause. */
  static List<String> sequel(Problem problem) {
    Stream<String> changes = problem.changes().stream().map(it -> "The rollout changes " + it);
    Stream<String> next =
        Stream.of(problem.next()).filter(it -> !it.isEmpty()).map(it -> "Next: " + it);
    return Stream.concat(changes, next).toList();
  }

  private static String name(Victim object, boolean withNamespace) {
    return object.kind().toLowerCase(Locale.ROOT)
        + "/"
        + object.name()
        + (withNamespace && !object.namespace().isEmpty() ? " in " + object.namespace() : "");
  }
}
