package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.command.CommandException;
import dev.ballast.deploymentconfig.conversion.Findings.Weight;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What a command tells of its work: the weightiest findings first, and the counts last. */
public final class Report {
  private record Subject(String name, Findings findings) {}

  private final List<Subject> subjects = new ArrayList<>();

  /** Opens the findings for a file or an object. */
  public Findings about(String subject) {
    var findings = new Findings();
    subjects.add(new Subject(subject, findings));
    return findings;
  }

  /** Warns of each mapping that was not used. */
  public void checkUseOf(ImageMap images) {
    images.unused().forEach(tag -> about("--image=" + tag).warn("no trigger names this tag"));
  }

  public boolean hasRefusals() {
    return count(Findings::isRefused) > 0;
  }

  /** A line for each DeploymentConfig, with its verdict. */
  public List<String> inventory() {
    return subjects.stream()
        .filter(it -> it.findings().isRefused() || it.findings().isConverted())
        .map(it -> "%-12s  %s".formatted(verdict(it.findings()), it.name()))
        .toList();
  }

  /** Prints the findings and the counts, and fails the command if anything is refused. */
  public void conclude(PrintWriter err, String outcome) {
    conclude(err, List.of(), outcome);
  }

  /** The same, with {@code table} before the counts. */
  public void conclude(PrintWriter err, List<String> table, String outcome) {
    lines().forEach(err::println);
    table.forEach(err::println);
    String last = outcome.isEmpty() ? counts() : outcome + ": " + counts();
    if (hasRefusals()) {
      throw new CommandException(last);
    }
    err.println(last);
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Weight weight : Weight.values()) {
      String label =
          weight == Weight.REFUSAL ? "refused: " : weight == Weight.WARNING ? "warning: " : "";
      for (Subject subject : subjects) {
        if (weight == Weight.REFUSAL || !subject.findings().isRefused()) {
          // A name in a manifest must not forge a line.
          subject.findings().of(weight).stream()
              .map(text -> (label + subject.name() + ": " + text).replace('\n', ' '))
              .forEach(lines::add);
        }
      }
    }
    return lines;
  }

  String counts() {
    return "%d converted, %d refused, %d needing a look"
        .formatted(
            count(Findings::isConverted), count(Findings::isRefused), count(Findings::needsALook));
  }

  private long count(Predicate<Findings> test) {
    return subjects.stream().map(Subject::findings).filter(test).count();
  }

  private static String verdict(Findings findings) {
    return findings.isRefused() ? "refused" : findings.needsALook() ? "needs a look" : "ready";
  }
}
