package dev.ballast.deployment.explain;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;
import static dev.ballast.api.object.Kinds.POD;
import static dev.ballast.api.object.Kinds.REPLICA_SET;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Difference;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodCounts;
import dev.ballast.api.workload.PodReport;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.deployment.rollout.Fleet;
import dev.ballast.deployment.rollout.Revision;
import dev.ballast.deployment.rollout.Rollout;
import dev.ballast.deployment.rollout.Templates;
import dev.ballast.deployment.status.DeploymentConditions;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import io.kubernetes.client.proto.V1Apps.ReplicaSetStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers {@code ballast explain} for a Deployment. */
public final class DeploymentExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return DEPLOYMENT.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("deploy");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    Deployment deployment = evidence.require(DEPLOYMENT, key);
    List<ReplicaSet> sets = setsOf(deployment, evidence);
    Map<String, PodReport> reports = new HashMap<>();
    List<Revision> revisions = new ArrayList<>();
    for (ReplicaSet set : sets) {
      Optional<PodReport> report = report(set, evidence, now);
      report.ifPresent(it -> reports.put(set.getMetadata().getName(), it));
      revisions.add(
          new Revision(
              set,
              report.map(PodReport::counts).orElseGet(() -> published(set.getStatus())),
              report.map(PodReport::causes).orElse(Causes.NONE),
              0));
    }
    int replicas = deployment.getSpec().getReplicas();
    Rollout rollout =
        new Rollout(deployment, replicas, revisions, Templates.currentAmong(sets, deployment));
    RolloutDiagnosis verdict =
        evidence.withheld(REPLICA_SET.type())
            ? RolloutDiagnosis.byStatus(deployment)
            : RolloutDiagnosis.of(
                rollout, reports.values().stream().anyMatch(PodReport::isRestarting));

    List<Line> details = new ArrayList<>();
    List<String> advice = new ArrayList<>();
    for (Revision revision : newestFirst(revisions)) {
      Optional<PodReport> report = Optional.ofNullable(reports.get(revision.name()));
      details.add(
          new Line(headline(revision, rollout), report.map(PodReport::lines).orElse(List.of())));
      report.map(PodReport::advice).ifPresent(advice::addAll);
    }
    details.add(Line.of(strategy(rollout)));
    details.add(
        Line.of(ReplicasAuthor.describe(replicas, ReplicasAuthor.of(deployment.getMetadata()))));
    return new Explanation(
        verdict.text(),
        Stream.concat(advice.stream(), verdict.advice().stream()).toList(),
        details,
        deployment.getSpec().getTemplate().getMetadata().getLabelsMap());
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        DEPLOYMENT,
        deployment -> {
          List<ReplicaSet> sets = setsOf(deployment, triage.evidence());
          if (triage.evidence().withheld(REPLICA_SET.type())) {
            return List
                .of(); // Its pods cannot be told from others, and are reported by themselves.
          }
          return triage
              .workload(
                  type(),
                  DEPLOYMENT.metadata(deployment),
                  deployment.getSpec().getReplicas(),
                  deployment.getStatus().getAvailableReplicas())
              .through(sets.stream().map(REPLICA_SET::metadata).toList())
              .observed(!RolloutDiagnosis.isUnobserved(deployment))
              .refused(
                  RolloutDiagnosis.refusal(deployment)
                      .map(DeploymentCondition::getMessage)
                      .or(() -> refusalIn(sets)))
              .changing(() -> changes(deployment, sets))
              .findings();
        });
  }

  private static Optional<String> refusalIn(List<ReplicaSet> sets) {
    return sets.stream()
        .flatMap(set -> set.getStatus().getConditionsList().stream())
        .filter(it -> it.getType().equals(DeploymentConditions.REPLICA_FAILURE))
        .map(it -> it.getMessage())
        .findFirst();
  }

  /** Against the older template that has most pods available, unless the rollout is over. */
  private static List<Difference> changes(Deployment deployment, List<ReplicaSet> sets) {
    int current = Templates.currentAmong(sets, deployment);
    boolean timedOut = RolloutDiagnosis.hasTimedOut(deployment);
    return sets.stream()
        .filter(set -> sets.indexOf(set) != current)
        .filter(set -> timedOut || set.getSpec().getReplicas() > 0)
        .max(
            Comparator.comparingInt((ReplicaSet set) -> set.getStatus().getAvailableReplicas())
                .thenComparing(Rollout.OLDEST_FIRST))
        .map(old ->
            Difference.between(old.getSpec().getTemplate(), deployment.getSpec().getTemplate()))
        .orElse(List.of());
  }

  private static List<ReplicaSet> setsOf(Deployment deployment, Evidence evidence) {
    Metadata owner = Metadata.of(deployment.getMetadata());
    Selector selector = Selector.of(deployment.getSpec().getSelector());
    return evidence.list(REPLICA_SET.labelled(selector), owner.namespace()).stream()
        .filter(set ->
            Metadata.of(set.getMetadata())
                .controller()
                .filter(it -> it.uid().equals(owner.uid()))
                .isPresent())
        .sorted(Rollout.OLDEST_FIRST)
        .toList();
  }

  private static Optional<PodReport> report(ReplicaSet set, Evidence evidence, Instant now) {
    var spec = set.getSpec();
    return evidence.withheld(POD.type())
        ? Optional.empty()
        : PodReport.read(
            evidence,
            Metadata.of(set.getMetadata()),
            Selector.of(spec.getSelector()),
            spec.getReplicas(),
            spec.getMinReadySeconds(),
            now);
  }

  private static PodCounts published(ReplicaSetStatus status) {
    return new PodCounts(
        status.getReplicas(),
        status.getReadyReplicas(),
        status.getAvailableReplicas(),
        status.getTerminatingReplicas(),
        Optional.empty());
  }

  private static List<Revision> newestFirst(List<Revision> revisions) {
    return revisions.stream()
        .sorted(Comparator.comparingLong(Revision::number).reversed())
        .toList();
  }

  private static String headline(Revision revision, Rollout rollout) {
    List<String> images =
        revision.set().getSpec().getTemplate().getSpec().getContainersList().stream()
            .map(container -> container.getImage())
            .toList();
    return "revision %d%s, replicaset/%s, %s: %s"
        .formatted(
            revision.number(),
            rollout.current().equals(Optional.of(revision)) ? " (current)" : "",
            revision.name(),
            String.join(" ", images),
            revision.size() == 0
                ? "scaled to zero"
                : revision.pods().available() + "/" + revision.size() + " available");
  }

  private static String strategy(Rollout rollout) {
    Fleet fleet = rollout.fleet();
    return rollout.rolls()
        ? "a rolling update runs at most %d pods, and keeps at least %d available"
            .formatted(fleet.mostPods(), fleet.leastAvailable())
        : "a Recreate rollout ends every old pod before it starts a new one";
  }
}
