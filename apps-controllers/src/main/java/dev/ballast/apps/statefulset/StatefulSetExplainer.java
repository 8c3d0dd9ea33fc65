package dev.ballast.apps.statefulset;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodReport;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import io.kubernetes.client.proto.V1Apps.StatefulSetStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Answers {@code ballast explain} for a StatefulSet, from the step that the controller would take.
 */
public final class StatefulSetExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Kinds.STATEFUL_SET.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("sts");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    StatefulSpec set = StatefulSpec.of(evidence.require(Kinds.STATEFUL_SET, key));
    StatefulSetStatus status = set.object().getStatus();
    Optional<PodReport> report =
        PodReport.read(
            evidence, set.metadata(), set.selector(), set.replicas(), set.minReadySeconds(), now);
    List<Pod> owned =
        evidence.list(Kinds.POD.labelled(set.selector()), key.namespace()).stream()
            .filter(pod ->
                pod.metadata().owners().stream()
                    .anyMatch(it -> it.uid().equals(set.metadata().uid())))
            .toList();
    var replicas =
        Replicas.of(set, owned, status.getCurrentRevision(), status.getUpdateRevision(), now);
    Map<String, PersistentVolumeClaim> claims = new HashMap<>();
    if (!set.claimTemplates().isEmpty()) {
      evidence
          .list(Kinds.CLAIM, key.namespace())
          .forEach(it -> claims.put(it.getMetadata().getName(), it));
    }
    StatefulDiagnosis diagnosis =
        report.isEmpty()
            ? new StatefulDiagnosis("Its pods cannot be read", List.of())
            : StatefulDiagnosis.of(replicas, claims, neverStarted(evidence));

    List<String> advice = new ArrayList<>(diagnosis.advice());
    report.ifPresent(it -> advice.addAll(it.advice()));
    List<Line> details = new ArrayList<>();
    details.add(Line.of(revisions(set)));
    report
        .filter(it -> !it.lines().isEmpty())
        .ifPresent(it -> details.add(new Line("Pods", it.lines())));
    List<Line> unbound = unbound(replicas, claims);
    if (!unbound.isEmpty()) {
      details.add(new Line("Claims that are not bound", unbound));
    }
    details.add(
        Line.of(
            ReplicasAuthor.describe(
                set.replicas(), ReplicasAuthor.of(set.object().getMetadata()))));
    int available = report.map(it -> it.counts().available()).orElse(status.getAvailableReplicas());
    String count =
        report.map(PodReport::causes).orElse(Causes.NONE).describe(available, set.replicas());
    return new Explanation(
        (report.filter(PodReport::isRestarting).isPresent() && diagnosis.advice().isEmpty()
                ? "Restarting"
                : diagnosis.state())
            + ". "
            + count,
        advice,
        details,
        set.object().getSpec().getTemplate().getMetadata().getLabelsMap());
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.STATEFUL_SET,
        object -> {
          StatefulSpec set = StatefulSpec.of(object);
          StatefulSetStatus status = object.getStatus();
          boolean rolling = !status.getCurrentRevision().equals(status.getUpdateRevision());
          return triage
              .workload(type(), set.metadata(), set.replicas(), status.getAvailableReplicas())
              .observed(set.isObserved())
              .changing(() ->
                  rolling ? Revision.latestChanges(triage.evidence(), set.metadata()) : List.of())
              .findings();
        });
  }

  private static Predicate<Pod> neverStarted(Evidence evidence) {
    return pod -> {
      try {
        return StuckPods.neverStarted(evidence).test(pod);
      } catch (ApiException _) {
        return false; // The report lists what could not be read.
      }
    };
  }

  private static String revisions(StatefulSpec set) {
    StatefulSetStatus status = set.object().getStatus();
    String update =
        "%d pods at revision %s".formatted(status.getUpdatedReplicas(), status.getUpdateRevision());
    return status.getCurrentRevision().equals(status.getUpdateRevision())
        ? update
        : "%s (update), %d at %s (current)"
            .formatted(update, status.getCurrentReplicas(), status.getCurrentRevision());
  }

  private static List<Line> unbound(Replicas replicas, Map<String, PersistentVolumeClaim> claims) {
    StatefulSpec set = replicas.set();
    return replicas.wanted().keySet().stream()
        .flatMap(index -> set.claimTemplates().stream().map(set.ordinal(index)::claimName))
        .flatMap(name -> Stream.ofNullable(claims.get(name)))
        .filter(claim -> !claim.getStatus().getPhase().equals("Bound"))
        .limit(5)
        .map(claim ->
            Line.of(
                "pvc/%s is %s, with storage class \"%s\""
                    .formatted(
                        claim.getMetadata().getName(),
                        claim.getStatus().getPhase(),
                        claim.getSpec().getStorageClassName())))
        .toList();
  }
}
