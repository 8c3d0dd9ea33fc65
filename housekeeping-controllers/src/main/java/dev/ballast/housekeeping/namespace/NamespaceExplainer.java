package dev.ballast.housekeeping.namespace;

import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Timestamps;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says why a namespace is stuck. It looks for itself, because the stock manager's conditions are
 * silent while a pod blocks, and there may be no manager at all.
 */
public final class NamespaceExplainer implements Explainer {
  private static final Duration SLOW = Duration.ofMinutes(5);

  private record Cause(String verdict, String advice) {}

  @Override
  public ResourceType type() {
    return Kinds.NAMESPACE.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("ns");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    V1.Namespace namespace =
        evidence
            .get(Kinds.NAMESPACE, Key.of(key.name()))
            .orElseThrow(() -> new CommandException("there is no namespace " + key.name()));
    if (!namespace.getMetadata().hasDeletionTimestamp()) {
      return new Explanation("Active: it is not being deleted", List.of(), List.of(), Map.of());
    }
    return explain(
        namespace, new Inspection(evidence).of(key.name()), evidence.refusals().isEmpty());
  }

  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.NAMESPACE,
        namespace -> {
          Metadata metadata = Kinds.NAMESPACE.metadata(namespace);
          Instant deleted = metadata.deleted();
          if (deleted == null || deleted.plus(SLOW).isAfter(triage.now())) {
            return List.of();
          }
          String said =
              reports(namespace)
                  .map(it -> it.getMessage())
                  .findFirst()
                  .orElse("Its conditions do not say why");
          return List.of(
              new Finding(
                  Severity.WARNING,
                  type(),
                  metadata,
                  "Terminating since " + deleted,
                  RootCause.of(said, "ballast explain ns/" + metadata.name())));
        });
  }

  static Explanation explain(V1.Namespace namespace, Remains remains, boolean sawAll) {
    List<Cause> causes = causes(namespace, remains);
    if (causes.isEmpty()) {
      String empty =
          sawAll ? "it is empty, and not yet finalised" : "nothing that you may read holds it";
      causes.add(
          new Cause(
              remains.isNothing() ? empty : "its objects are not yet deleted",
              "If this lasts more than a few seconds, check that a manager runs"
                  + " namespace-controller"));
    }

    List<Line> details = new ArrayList<>();
    details.add(
        Line.of("Deleted at " + Timestamps.read(namespace.getMetadata().getDeletionTimestamp())));
    section(details, "Objects left", remains.describeObjects());
    section(details, "Finalizers on them", remains.describeFinalizers());
    section(
        details,
        "The controller reports",
        reports(namespace).map(it -> it.getType() + ": " + it.getMessage()).toList());
    return new Explanation(
        "Terminating: " + causes.stream().map(Cause::verdict).collect(Collectors.joining("; ")),
        causes.stream().map(Cause::advice).toList(),
        details,
        Map.of());
  }

  private static List<Cause> causes(V1.Namespace namespace, Remains remains) {
    List<Cause> causes = new ArrayList<>();
    List<Metadata> pods = remains.objects().getOrDefault(Kinds.POD.type(), List.of());
    Remains first = pods.isEmpty() ? remains : Remains.of(Kinds.POD.type(), pods);
    if (pods.stream().anyMatch(Metadata::isDeleting)) {
      causes.add(
          new Cause(
              "waiting for "
                  + first.describeObjects().getFirst()
                  + ", which must go before anything else",
              "If a pod outlasts its grace period, check that its node's kubelet is running"));
    }
    add(
        causes,
        "held by the finalizer ",
        first.describeFinalizers(),
        "Check the controller that owns the finalizer. Removing it by hand skips that controller's"
            + " clean-up");
    add(
        causes,
        "no answer to discovery from ",
        remains.undiscovered(),
        "Repair the API's server, or delete its APIService if it is gone for good: kubectl get"
            + " apiservices");
    add(
        causes,
        "cannot list ",
        remains.failures(),
        "Repair the conversion webhook or API server behind that resource");
    add(
        causes,
        "",
        reports(namespace)
            .filter(it ->
                it.getReason().equals("ContentDeletionFailed") && remains.failures().isEmpty())
            .map(V1.NamespaceCondition::getMessage)
            .toList(),
        "Check the admission webhook or policy that refuses the deletion");
    List<String> own =
        Stream.concat(
                namespace.getSpec().getFinalizersList().stream(),
                namespace.getMetadata().getFinalizersList().stream())
            .filter(finalizer -> !finalizer.equals(Termination.FINALIZER))
            .toList();
    add(
        causes,
        "the namespace itself has the finalizer ",
        own,
        "Check the controller that put its finalizer on the namespace");
    return causes;
  }

  private static Stream<V1.NamespaceCondition> reports(V1.Namespace namespace) {
    return namespace.getStatus().getConditionsList().stream()
        .filter(it -> it.getStatus().equals("True"));
  }

  private static void add(List<Cause> causes, String lead, List<String> found, String advice) {
    if (!found.isEmpty()) {
      causes.add(new Cause(lead + String.join(", and ", found), advice));
    }
  }

  private static void section(List<Line> details, String title, List<String> lines) {
    if (!lines.isEmpty()) {
      details.add(new Line(title, lines.stream().map(Line::of).toList()));
    }
  }
}
