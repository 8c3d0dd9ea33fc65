package dev.ballast.assembly.explain;

import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.RootCause;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One root cause, and the objects that suffer from it. Its components are fields of {@code -o
 * json}.
 *
 * @param severity that of the worst-off object: down, degraded or warning
 * @param cause the root cause
 * @param next the command to run, or the thing to do
 * @param changes what a stuck rollout changes in its template
 * @param objects the cause's own object if it has one, and then the worst off
 */
record Problem(
    String severity, String cause, String next, List<String> changes, List<Victim> objects) {
  private static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::severity)
          .thenComparing(it -> it.object().namespace())
          .thenComparing(Problem::name);

  /**
   * An unhealthy object.
   *
   * @param kind its kind
   * @param namespace its namespace, if it has one
   * @param name its name
   * @param symptom what is wrong with it
   */
  record Victim(String kind, String namespace, String name, String symptom) {}

  /** Tells each cause once, worst first. An object whose owner has a finding is left to that. */
  static List<Problem> among(List<Finding> findings) {
    Set<String> told = findings.stream().map(it -> it.object().uid()).collect(Collectors.toSet());
    Map<Object, List<Finding>> byCause =
        findings.stream()
            .filter(it ->
                it.object().controller().filter(owner -> told.contains(owner.uid())).isEmpty())
            .sorted(WORST_FIRST)
            .collect(
                Collectors.groupingBy(Problem::identity, LinkedHashMap::new, Collectors.toList()));
    return byCause.values().stream()
        .sorted(
            Comparator.comparing((List<Finding> group) -> group.getFirst().severity())
                .thenComparingInt(group -> -group.size()))
        .map(Problem::of)
        .toList();
  }

  private static Object identity(Finding finding) {
    return finding.cause().source().isEmpty()
        ? List.of(finding.object().namespace(), finding.cause())
        : finding.cause().source();
  }

  private static Problem of(List<Finding> group) {
    List<Finding> ordered =
        group.stream()
            .sorted(
                Comparator.comparing(
                    it -> !it.cause().source().equals(kind(it) + "/" + it.object().key())))
            .toList();
    RootCause cause = ordered.getFirst().cause();
    return new Problem(
        group.getFirst().severity().name().toLowerCase(Locale.ROOT),
        cause.text(),
        cause.next(),
        ordered.getFirst().changes(),
        ordered.stream()
            .map(it ->
                new Victim(
                    it.type().kind(), it.object().namespace(), it.object().name(), it.symptom()))
            .distinct()
            .toList());
  }

  private static String kind(Finding finding) {
    return finding.type().kind().toLowerCase(Locale.ROOT);
  }

  private static String name(Finding finding) {
    return kind(finding) + "/" + finding.object().name();
  }
}
