package dev.ballast.assembly.preflight;

import dev.ballast.api.object.Json;
import dev.ballast.assembly.preflight.Finding.Severity;
import dev.ballast.assembly.text.Visible;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What preflight prints.
 *
 * @param plan what was checked, in words
 * @param writes for each controller, how many writes of each kind it would make
 */
record Verdict(String plan, List<Finding> findings, Map<String, Map<String, Integer>> writes) {
  boolean isGo() {
    return of(Severity.BLOCKER).isEmpty();
  }

  private List<Finding> of(Severity severity) {
    return findings.stream().filter(finding -> finding.severity() == severity).toList();
  }

  private String summary() {
    return isGo()
        ? "Go ahead: %s%s.".formatted(plan, counted(Severity.WARNING, "warning"))
        : "Do not start %s%s.".formatted(plan, counted(Severity.BLOCKER, "blocker"));
  }

  private String counted(Severity severity, String noun) {
    int count = of(severity).size();
    return count == 0 ? "" : " (%d %s%s)".formatted(count, noun, count == 1 ? "" : "s");
  }

  List<String> text() {
    List<String> lines = new ArrayList<>(List.of(summary()));
    section("Blockers", of(Severity.BLOCKER).stream().map(Verdict::line).toList(), lines);
    section("Warnings", of(Severity.WARNING).stream().map(Verdict::line).toList(), lines);
    section("Passed", of(Severity.OK).stream().map(Verdict::line).toList(), lines);
    List<String> written = new ArrayList<>();
    writes.forEach((controller, kinds) ->
        written.add(
            controller
                + ": "
                + kinds.entrySet().stream()
                    .map(it -> it.getKey() + " (" + it.getValue() + ")")
                    .collect(Collectors.joining(", "))));
    section("Would be written", written.isEmpty() ? List.of("nothing") : written, lines);
    return lines.stream().map(Visible::line).toList();
  }

  private static String line(Finding finding) {
    return finding.check() + ": " + finding.message();
  }

  private static void section(String title, List<String> content, List<String> lines) {
    if (!content.isEmpty()) {
      lines.addAll(List.of("", title + ":"));
      content.forEach(line -> lines.add("  " + line));
    }
  }

  Json json() {
    List<Json> all =
        findings.stream()
            .sorted(Comparator.comparing(Finding::severity))
            .map(it ->
                Json.EMPTY
                    .with("severity", it.severity().name().toLowerCase(Locale.ROOT))
                    .with("check", it.check())
                    .with("message", it.message()))
            .toList();
    return Json.EMPTY
        .with("verdict", isGo() ? "go" : "do not")
        .with("summary", summary())
        .with("findings", all)
        .with("writes", writes);
  }
}
