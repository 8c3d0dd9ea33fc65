package dev.ballast.assembly.explain;

import com.google.gson.GsonBuilder;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.assembly.text.Visible;
import java.util.ArrayList;
import java.util.List;

/** Turns a report into lines that hold no control character. */
final class Printing {
  private Printing() {}

  static List<String> text(Report report) {
    List<String> lines = new ArrayList<>();
    lines.add(
        report.kind() + " " + new Key(report.namespace(), report.name()) + ": " + report.verdict());
    List<Problem> problems =
        report.problems().stream().filter(it -> !it.cause().equals(report.verdict())).toList();
    if (report.kind().equals(Kinds.NAMESPACE.type().kind())) {
      var printing = new ProblemPrinting(false);
      section(
          "What is wrong in it",
          leaves(problems.stream().flatMap(it -> printing.problem(it, false).stream()).toList()),
          lines);
    } else {
      section("Root cause", problems.stream().map(Printing::cause).toList(), lines);
    }
    List<String> advice =
        report.advice().stream()
            .filter(line -> problems.stream().noneMatch(it -> line.startsWith(it.cause())))
            .toList();
    section("What to do", leaves(advice), lines);
    section("Details", report.details(), lines);
    section("What applies to it", report.related(), lines);
    section("Recent events", report.events().stream().map(Printing::event).toList(), lines);
    section(
        "Missing from this report, as you are not allowed to", leaves(report.forbidden()), lines);
    section("Could not be read", leaves(report.errors()), lines);
    return lines.stream().map(Visible::line).toList();
  }

  /** Gson leaves some control characters as they are. Their visible form is valid JSON too. */
  static List<String> json(Object report) {
    return new GsonBuilder()
        .setPrettyPrinting()
        .disableHtmlEscaping()
        .create()
        .toJson(Json.of(report).plain())
        .lines()
        .map(Visible::line)
        .toList();
  }

  private static Line cause(Problem problem) {
    return new Line(problem.cause(), leaves(ProblemPrinting.sequel(problem)));
  }

  /** The steps that one normal event joins get a line each. */
  private static Line event(RecentEvent event) {
    String repeats = event.count() > 1 ? " (x" + event.count() + ")" : "";
    List<String> parts =
        List.of(event.message().split("; ", event.type().equals("Normal") ? -1 : 1));
    return new Line(
        event.time() + " " + event.type() + " " + event.reason() + repeats, leaves(parts));
  }

  private static List<Line> leaves(List<String> items) {
    return items.stream().map(Line::of).toList();
  }

  private static void section(String title, List<Line> content, List<String> lines) {
    if (!content.isEmpty()) {
      lines.add("");
      lines.add(title + ":");
      tree(content, "  ", lines);
    }
  }

  private static void tree(List<Line> nodes, String indent, List<String> lines) {
    for (Line node : nodes) {
      lines.add(indent + node.text());
      tree(node.children(), indent + "  ", lines);
    }
  }
}
