package dev.ballast.disruption;

import dev.ballast.api.Events;
import dev.ballast.api.Flags;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudget;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;

/**
 * Keeps a budget's status true.
 *
 * <p>The eviction API spends the budget by writing this same status. Ours is always written over
 * the version that it was computed from, so it never hands back what an eviction has just spent.
 */
final class BudgetReconciler implements Reconciler<PodDisruptionBudget> {
  private final Selection selection;
  private final Owners owners;
  private final Memory<Remembered> memories;
  private final Writer writer;
  private final InstantSource clock;
  private final boolean ignoreUnscalable;

  /** What one reconcile of a budget leaves for the next. */
  static final class Remembered {
    private final Warnings warnings;
    private Evicted evicted = Evicted.NONE;

    Remembered(Events events) {
      warnings = new Warnings(events);
    }
  }

  private record Assessment(Budget budget, List<Trouble> troubles, Result again) {}

  @Inject
  BudgetReconciler(
      Selection selection,
      Owners owners,
      Memory<Remembered> memories,
      Writer writer,
      InstantSource clock,
      Flags flags) {
    this.selection = selection;
    this.owners = owners;
    this.memories = memories;
    this.writer = writer;
    this.clock = clock;
    this.ignoreUnscalable = flags.get(DisruptionModule.IGNORE_UNSCALABLE);
  }

  @Override
  public Result reconcile(PodDisruptionBudget current) {
    Metadata metadata = Kinds.BUDGET.metadata(current);
    Remembered memory = memories.of(metadata);
    Instant now = clock.instant();
    memory.evicted = memory.evicted.plus(current.getStatus(), now);
    Assessment assessment = assessOrClose(metadata.key(), current, memory.evicted, now);
    Budget budget = assessment.budget();
    var urgency = new StatusUrgency(current.getStatus(), budget.status());
    // A cache that is out of date may show pods that are gone, or a scale that has grown since.
    if (urgency.widens() && (selection.mayBeStale() || owners.mayBeStale())) {
      return Result.againAt(now.plusSeconds(1));
    }
    memory.warnings.report(
        current, assessment.troubles(), budget.status().equals(current.getStatus()), now);
    writer.updateStatus(
        Kinds.BUDGET,
        current,
        current.toBuilder().setStatus(budget.status()).build(),
        urgency.pace());
    return budget.nextExpiry(now).map(Result::againAt).orElse(Result.done()).or(assessment.again());
  }

  @Override
  public void forget(Key key) {
    selection.forget(key);
    owners.forget(key);
  }

  private Assessment assessOrClose(
      Key key, PodDisruptionBudget current, Evicted recent, Instant now) {
    try {
      return assess(key, current, recent, now);
    } catch (IllegalArgumentException e) {
      var troubles = List.of(Trouble.closing("spec", "The spec is invalid: " + e.getMessage()));
      return new Assessment(Budget.closed(current, troubles, now), troubles, Result.done());
    }
  }

  private Assessment assess(Key key, PodDisruptionBudget current, Evicted recent, Instant now) {
    Rule rule = Rule.of(current.getSpec());
    List<Pod> pods = selection.of(key, Budget.selector(current));
    Owners.Scales scales = owners.behind(key, rule.needsScale() ? pods : List.of(), now);
    ExpectedPods expectation = ExpectedPods.of(rule, pods, scales::of, ignoreUnscalable);
    Budget budget = Budget.of(current, rule, expectation, recent, now);
    List<Trouble> troubles = new ArrayList<>(budget.troubles());
    if (pods.isEmpty()) {
      troubles.add(Trouble.NO_PODS);
    }
    int shared = selection.shared(key, pods);
    if (shared > 0) {
      troubles.add(Trouble.shared(shared));
    }
    return new Assessment(budget, troubles, scales.again().or(recent.nextExpiry(pods)));
  }
}
