package dev.ballast.deploymentconfig.explain;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Difference;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodReport;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Obstacle;
import dev.ballast.deploymentconfig.model.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Answers {@code ballast explain dc/NAME}, from the revisions and pods rather than the status. */
public final class ConfigExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Config.TYPE;
  }

  @Override
  public List<String> shortNames() {
    return List.of("dc");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    Config config = Config.of(evidence.require(Config.KIND, key));
    History history = History.read(evidence, config);
    List<Line> details = new ArrayList<>();
    List<PodReport> reports = new ArrayList<>();
    for (Revision revision : history.all().reversed()) {
      var spec = revision.model().getSpec();
      Optional<PodReport> report =
          PodReport.read(
              evidence,
              revision.metadata(),
              Selector.of(spec.getSelectorMap()),
              revision.replicas(),
              spec.getMinReadySeconds(),
              now);
      report.ifPresent(reports::add);
      List<Line> beneath = new ArrayList<>(hookPods(evidence, revision));
      report.ifPresent(it -> beneath.addAll(it.lines()));
      details.add(new Line(describe(revision, history), beneath));
    }
    details.add(
        Line.of(ReplicasAuthor.describe(config.replicas(), ReplicasAuthor.of(config.json()))));
    config.spec().stream()
        .flatMap(spec -> Obstacle.needingOpenShift(spec).stream())
        .forEach(need -> details.add(Line.of(need.message())));

    RolloutDiagnosis diagnosis =
        RolloutDiagnosis.of(
            config, history, evidence.withheld(Kinds.REPLICATION_CONTROLLER.type()));
    List<String> sentences = new ArrayList<>(List.of(diagnosis.text()));
    List<String> advice = new ArrayList<>(diagnosis.advice());
    if (!evidence.withheld(Kinds.POD.type())
        && !evidence.withheld(Kinds.REPLICATION_CONTROLLER.type())) {
      int available = reports.stream().mapToInt(it -> it.counts().available()).sum();
      sentences.add(
          reports.stream()
              .map(PodReport::causes)
              .reduce(Causes.NONE, Causes::plus)
              .describe(available, config.replicas()));
    }
    reports.forEach(report -> advice.addAll(report.advice()));
    return new Explanation(
        String.join(". ", sentences),
        advice.stream().distinct().toList(),
        details,
        podLabels(config, history));
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Config.KIND,
        json -> {
          Config config = Config.of(json);
          History history = History.read(triage.evidence(), config);
          if (triage.evidence().withheld(Kinds.REPLICATION_CONTROLLER.type())) {
            return List.of();
          }
          if (config.obstacle().isPresent()
              || history
                  .version(config.latestVersion())
                  .filter(it -> it.phase() == Revision.Phase.FAILED && !it.cancelled())
                  .isPresent()) {
            RolloutDiagnosis diagnosis = RolloutDiagnosis.of(config, history, false);
            RootCause cause = RootCause.of(diagnosis.text(), String.join("; ", diagnosis.advice()));
            Severity severity =
                history.sum(Revision::available) == 0 ? Severity.DOWN : Severity.DEGRADED;
            return List.of(new Finding(severity, type(), config.metadata(), "", cause));
          }
          // One that waits for its first rollout lacks no pod yet.
          return triage
              .workload(
                  type(),
                  config.metadata(),
                  history.all().isEmpty() ? 0 : config.replicas(),
                  history.sum(Revision::available))
              .through(history.all().stream().map(Revision::metadata).toList())
              .observed(config.isObserved())
              .changing(() ->
                  history
                      .underWay()
                      .flatMap(next ->
                          history
                              .active()
                              .map(old ->
                                  Difference.between(
                                      old.model().getSpec().getTemplate().getSpec(),
                                      next.model().getSpec().getTemplate().getSpec())))
                      .orElse(List.of()))
              .findings();
        });
  }

  private static String describe(Revision revision, History history) {
    String stage =
        revision.stage().filter(_ -> !revision.ended()).map(it -> " (" + it + " stage)").orElse("");
    String reason = revision.annotation(Names.REASON);
    return "revision %d, replicationcontroller/%s: %s%s, replicas: %d%s%s"
        .formatted(
            revision.version(),
            revision.name(),
            revision.phase(),
            stage,
            revision.replicas(),
            history.active().filter(revision::equals).isPresent() ? ", active" : "",
            reason.isEmpty() ? "" : ", " + reason);
  }

  private static List<Line> hookPods(Evidence evidence, Revision revision) {
    Selector selector = Selector.of(Map.of(Names.HOOK_FOR, revision.name()));
    return evidence.list(Kinds.POD.labelled(selector), revision.metadata().namespace()).stream()
        .map(pod ->
            Line.of(
                "hook pod/%s: %s%s"
                    .formatted(
                        pod.metadata().name(),
                        pod.phase().name().toLowerCase(Locale.ROOT),
                        pod.trouble() == null ? "" : " (" + pod.trouble().reason() + ")")))
        .toList();
  }

  private static Map<String, String> podLabels(Config config, History history) {
    return history
        .active()
        .map(it -> it.model().getSpec().getTemplate().getMetadata().getLabelsMap())
        .or(() ->
            config
                .spec()
                .map(spec -> config.labelling(spec.template().at("metadata", "labels").texts())))
        .orElse(Map.of());
  }
}
