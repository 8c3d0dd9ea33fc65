package dev.ballast.replicaset;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodReport;
import dev.ballast.api.workload.ReplicasAuthor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Answers {@code ballast explain} for a ReplicaSet or a ReplicationController. */
final class SetExplainer<T> implements Explainer {
  private final SetKind<T> kind;
  private final String shortName;

  SetExplainer(SetKind<T> kind, String shortName) {
    this.kind = kind;
    this.shortName = shortName;
  }

  @Override
  public ResourceType type() {
    return kind.kind().type();
  }

  @Override
  public List<String> shortNames() {
    return List.of(shortName);
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    PodSet set = kind.read(evidence.require(kind.kind(), key));
    Optional<PodReport> pods =
        PodReport.read(
            evidence, set.metadata(), set.selector(), set.replicas(), set.minReadySeconds(), now);
    int available =
        pods.map(it -> it.counts().available()).orElse(set.status().counts().available());
    String count =
        pods.map(PodReport::causes).orElse(Causes.NONE).describe(available, set.replicas());

    List<Line> details = new ArrayList<>();
    pods.filter(it -> !it.lines().isEmpty())
        .ifPresent(it -> details.add(new Line("Pods", it.lines())));
    details.add(Line.of(ReplicasAuthor.describe(set.replicas(), set.author())));
    set.metadata().controller().ifPresent(owner -> details.add(Line.of(controlledBy(owner))));
    return new Explanation(
        verdict(set, count),
        advice(set, pods),
        details,
        set.template().getMetadata().getLabelsMap());
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        kind.kind(),
        object -> {
          PodSet set = kind.read(object);
          return triage
              .workload(type(), set.metadata(), set.replicas(), set.status().counts().available())
              .observed(set.status().observedGeneration() >= set.metadata().generation())
              .refused(set.status().failure().map(it -> it.message()))
              .findings();
        });
  }

  private static String verdict(PodSet set, String count) {
    if (set.metadata().isDeleting()) {
      return "It is being deleted, so replaces no pod; " + count;
    }
    return count
        + set.status().failure().map(it -> "; " + it.reason() + ": " + it.message()).orElse("");
  }

  private static List<String> advice(PodSet set, Optional<PodReport> pods) {
    List<String> advice = new ArrayList<>();
    set.status()
        .failure()
        .ifPresent(it ->
            advice.add(RootCause.ofRefusal(set.metadata().namespace(), it.message()).toString()));
    pods.ifPresent(it -> advice.addAll(it.advice()));
    if (set.status().observedGeneration() < set.metadata().generation()) {
      advice.add(
          "Its newest spec is not yet observed: if that lasts, check that a controller-manager"
              + " runs");
    }
    return advice;
  }

  private static String controlledBy(Owner owner) {
    return "Controlled by %s/%s: make changes there"
        .formatted(owner.kind().toLowerCase(Locale.ROOT), owner.name());
  }
}
