package dev.ballast.api.workload;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What {@code ballast explain} says about the pods of one ReplicaSet or ReplicationController.
 *
 * @param counts its pods, counted
 * @param causes why some are not available
 * @param lines the pods, grouped by cause
 * @param advice what to do about each cause
 */
public record PodReport(PodCounts counts, Causes causes, List<Line> lines, List<String> advice) {
  private static final int NAMED = 3;

  /** Reads the pods of {@code set}, of size {@code wanted}. Empty if the user may not list pods. */
  public static Optional<PodReport> read(
      Evidence evidence,
      Metadata set,
      Selector selector,
      int wanted,
      int minReadySeconds,
      Instant now) {
    List<Pod> pods =
        evidence.list(Kinds.POD.labelled(selector), set.namespace()).stream()
            .filter(pod -> isOwnedBy(set, pod))
            .sorted(Comparator.comparing((Pod pod) -> pod.metadata().created()).reversed())
            .toList();
    if (evidence.withheld(Kinds.POD.type())) {
      return Optional.empty();
    }
    PodReport report = of(pods, wanted, minReadySeconds, now);
    if (report.causes.isEmpty() && pods.stream().allMatch(pod -> pod.restarts() == 0)) {
      return Optional.of(report);
    }
    var triage = new Triage(evidence, set.key(), Selector.EVERYTHING, now);
    List<String> rootCauses =
        triage.causesInPodsOf(set, wanted).stream().map(RootCause::toString).toList();
    return Optional.of(
        rootCauses.isEmpty()
            ? report
            : new PodReport(report.counts, report.causes, report.lines, rootCauses));
  }

  /** Whether all pods are available, but some only between restarts. */
  public boolean isRestarting() {
    return causes.isEmpty() && !advice.isEmpty();
  }

  private static boolean isOwnedBy(Metadata set, Pod pod) {
    return pod.metadata().controller().filter(it -> it.uid().equals(set.uid())).isPresent();
  }

  private static PodReport of(List<Pod> pods, int wanted, int minReadySeconds, Instant now) {
    PodCounts counts = PodCounts.of(pods, minReadySeconds, now);
    Causes causes = Causes.of(pods, wanted, minReadySeconds, now);
    List<Line> lines = new ArrayList<>();
    List<String> advice = new ArrayList<>();
    if (counts.available() > 0) {
      lines.add(Line.of(new Causes.Cause(counts.available(), "available", "").toString()));
    }
    for (Causes.Cause cause : causes.groups()) {
      List<Pod> examples =
          pods.stream().filter(pod -> shows(pod, cause, minReadySeconds, now)).toList();
      lines.add(
          new Line(
              cause.toString(),
              examples.stream().limit(NAMED).map(pod -> Line.of(describe(pod))).toList()));
      examples.stream().findFirst().flatMap(pod -> advise(cause, pod)).ifPresent(advice::add);
    }
    if (counts.terminating() > 0) {
      lines.add(Line.of(new Causes.Cause(counts.terminating(), "terminating", "").toString()));
    }
    return new PodReport(counts, causes, List.copyOf(lines), List.copyOf(advice));
  }

  private static boolean shows(Pod pod, Causes.Cause cause, int minReadySeconds, Instant now) {
    return (pod.isActive() || pod.isFinished())
        && Causes.of(List.of(pod), 1, minReadySeconds, now).groups().stream()
            .anyMatch(own -> own.reason().equals(cause.reason()));
  }

  private static String describe(Pod pod) {
    return "pod/"
        + pod.metadata().name()
        + (pod.node().isEmpty() ? "" : " on " + pod.node())
        + (pod.restarts() == 0 ? "" : ", restarts: " + pod.restarts());
  }

  /** For pods that show no fault yet. */
  private static Optional<String> advise(Causes.Cause cause, Pod example) {
    String pod = "-n " + example.metadata().namespace() + " " + example.metadata().name();
    return Optional.of(
            "If pods stay " + cause.reason() + ", read their events: kubectl describe pod " + pod)
        .filter(_ -> !cause.reason().equals(Causes.WARMING));
  }
}
