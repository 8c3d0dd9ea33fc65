package dev.ballast.disruption;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Finding.Severity;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import dev.ballast.api.workload.Causes;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudget;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Answers {@code ballast explain} for a budget, by its status: that is what evictions go by. */
final class BudgetExplainer implements Explainer {
  private static final String UNOWNED = "no controller";

  @Override
  public ResourceType type() {
    return Kinds.BUDGET.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("pdb");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    PodDisruptionBudget budget = evidence.require(Kinds.BUDGET, key);
    Optional<Selector> selector = selector(budget);
    List<Pod> pods =
        selector
            .map(it -> evidence.list(Kinds.POD.labelled(it), key.namespace()))
            .orElse(List.of());
    boolean selectsNothing = pods.isEmpty() && !evidence.withheld(Kinds.POD.type());
    List<String> rivals =
        evidence.list(Kinds.BUDGET, key.namespace()).stream()
            .filter(other -> !name(other).equals(key.name()))
            .filter(other ->
                selector(other)
                    .filter(
                        it -> pods.stream().anyMatch(pod -> it.matches(pod.metadata().labels())))
                    .isPresent())
            .map(BudgetExplainer::name)
            .toList();

    String verdict = verdict(budget);
    List<String> advice = new ArrayList<>();
    if (!rivals.isEmpty()) {
      verdict =
          "Pods that are also under %s cannot be evicted. Otherwise: %s"
              .formatted(String.join(", ", rivals), verdict);
      advice.add("Narrow a selector, so that each pod has one budget");
    }
    if (selectsNothing) {
      advice.add("It selects no pod: compare its selector with the pods' labels");
    } else {
      advise(budget, pods).ifPresent(advice::add);
    }
    return new Explanation(verdict, advice, details(budget, selector, pods, now), Map.of());
  }

  @Override
  public List<Line> concerning(
      Evidence evidence, ResourceType type, Key workload, Map<String, String> podLabels) {
    List<Line> lines = new ArrayList<>();
    for (PodDisruptionBudget budget : evidence.list(Kinds.BUDGET, workload.namespace())) {
      if (selector(budget).filter(it -> it.matches(podLabels)).isPresent()) {
        lines.add(
            Line.of(
                "pdb/%s (%s): %s"
                    .formatted(name(budget), Rule.of(budget.getSpec()), verdict(budget))));
      }
    }
    if (lines.size() > 1) {
      lines.add(Line.of("A pod under more than one budget cannot be evicted"));
    }
    return lines;
  }

  /** A budget that is merely closed does its job. */
  @Override
  public List<Finding> triage(Triage triage) {
    return triage.each(
        Kinds.BUDGET,
        budget ->
            Budget.syncFailure(budget.getStatus())
                .map(failure ->
                    new Finding(
                        Severity.WARNING,
                        type(),
                        Kinds.BUDGET.metadata(budget),
                        "No eviction is allowed",
                        RootCause.of(failure, advise(budget, List.of()).orElse(""))))
                .stream()
                .toList());
  }

  private static String verdict(PodDisruptionBudget budget) {
    var status = budget.getStatus();
    Optional<String> failure = Budget.syncFailure(status);
    if (failure.isPresent()) {
      return "No eviction is allowed: " + failure.get();
    }
    if (isUnobserved(budget)) {
      return "No eviction is allowed: no controller has observed the budget's newest spec";
    }
    int allowed = status.getDisruptionsAllowed();
    return "%s allowed: %d healthy, %d needed, %d expected"
        .formatted(
            switch (allowed) {
              case 0 -> "No eviction is";
              case 1 -> "1 eviction is";
              default -> allowed + " evictions are";
            },
            status.getCurrentHealthy(),
            status.getDesiredHealthy(),
            status.getExpectedPods());
  }

  private static Optional<String> advise(PodDisruptionBudget budget, List<Pod> pods) {
    var status = budget.getStatus();
    if (Budget.syncFailure(status).isPresent()) {
      return Optional.of(
          "Each selected pod needs an owner whose scale can be read: restore the owner, narrow the"
              + " selector, or set minAvailable to a number");
    }
    if (isUnobserved(budget)) {
      return Optional.of("Check that a controller-manager runs disruption-controller");
    }
    if (status.getDisruptionsAllowed() > 0) {
      return Optional.empty();
    }
    if (Rule.of(budget.getSpec()) instanceof Rule.Neither) {
      return Optional.of("Set minAvailable or maxUnavailable");
    }
    if (status.getExpectedPods() == 0) {
      return Optional.of(
          "No selected pod has an owner with a scale above 0: set minAvailable to a number");
    }
    if (status.getDesiredHealthy() >= status.getExpectedPods()) {
      return Optional.of(
          "It needs every pod, so a drain never ends: add replicas, or loosen the budget");
    }
    return Optional.of(
        pods.stream().anyMatch(pod -> pod.isActive() && !pod.ready())
            ? "Get the pods that are not ready to be so; their causes are below"
            : "Wait for pods to be replaced; if none come, run ballast explain on their owner");
  }

  private static List<Line> details(
      PodDisruptionBudget budget, Optional<Selector> selector, List<Pod> pods, Instant now) {
    List<Line> lines = new ArrayList<>();
    String selects =
        selector
            .map(
                it -> it.equals(Selector.EVERYTHING) ? "every pod in the namespace" : it.toString())
            .orElse("no pod");
    lines.add(Line.of("It sets " + Rule.of(budget.getSpec()) + ", and selects " + selects));
    pods.stream()
        .collect(Collectors.groupingBy(BudgetExplainer::owner, TreeMap::new, Collectors.toList()))
        .forEach((owner, own) -> lines.add(describe(owner, own, now)));
    var status = budget.getStatus();
    if (status.getDisruptedPodsCount() > 0) {
      lines.add(Line.of("Evictions under way: " + status.getDisruptedPodsCount()));
    }
    boolean unreadyMayGo =
        budget.getSpec().getUnhealthyPodEvictionPolicy().equals("AlwaysAllow")
            || StatusUrgency.letsUnreadyPodsGo(status)
            || status.getDisruptionsAllowed() > 0;
    if (!unreadyMayGo
        && pods.stream().anyMatch(pod -> pod.phase() == Pod.Phase.RUNNING && !pod.ready())) {
      lines.add(
          Line.of(
              "Running pods that are not ready cannot be evicted either;"
                  + " unhealthyPodEvictionPolicy: AlwaysAllow would let them go"));
    }
    return lines;
  }

  private static Line describe(String owner, List<Pod> pods, Instant now) {
    long ready = pods.stream().filter(pod -> pod.isActive() && pod.ready()).count();
    return new Line(
        "%s: %d/%d pods are ready".formatted(owner, ready, pods.size()),
        Causes.of(pods, 0, 0, now).groups().stream().map(it -> Line.of(it.toString())).toList());
  }

  private static String owner(Pod pod) {
    return pod.metadata()
        .controller()
        .map(it -> it.kind().toLowerCase(Locale.ROOT) + "/" + it.name())
        .orElse(UNOWNED);
  }

  private static boolean isUnobserved(PodDisruptionBudget budget) {
    return budget.getStatus().getObservedGeneration() < budget.getMetadata().getGeneration();
  }

  // An invalid selector, which old objects may have, selects nothing; the status says why.
  private static Optional<Selector> selector(PodDisruptionBudget budget) {
    try {
      return Budget.selector(budget);
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static String name(PodDisruptionBudget budget) {
    return budget.getMetadata().getName();
  }
}
