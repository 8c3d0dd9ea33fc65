package dev.ballast.deployment.rollout;

import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;

/**
 * One reconcile's changes to a Deployment's ReplicaSets. If a write fails, {@link #rollout} still
 * shows those before it, so the status stays true.
 */
public final class Step {
  /** How long part of a rolling step may wait for the rest of its batch of pods. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private static final Duration RECHECK = Duration.ofSeconds(1);

  private final ReplicaSets sets;
  private final RolloutMemory memory;
  private final Instant now;

  private Rollout rollout;
  private StepOutcome outcome = StepOutcome.ORDINARY;
  private Result wake = Result.done();

  public Step(Rollout rollout, ReplicaSets sets, RolloutMemory memory, Instant now) {
    this.rollout = rollout;
    this.sets = sets;
    this.memory = memory;
    this.now = now;
  }

  /** Follows {@code replicas}, then the template. With pods in doubt, the rollout stands still. */
  public void take(boolean podsInDoubt) {
    Fleet fleet = rollout.fleet();
    // Recreate is about to empty the old sets, so growing one would only start pods to end them.
    boolean replacing = !rollout.rolls() && rollout.current().filter(it -> it.size() > 0).isEmpty();
    if (rollout.isPaused() || (Scaling.isDue(fleet) && !replacing)) {
      resize(Scaling.next(fleet, rollout.rolls()), scalingReason());
    }
    if (rollout.isPaused()) {
      return;
    }
    if (podsInDoubt && !rollout.isComplete() && !rollout.revisions().isEmpty()) {
      wake = Result.againAt(now.plus(RECHECK));
    } else {
      roll();
    }
  }

  public Rollout rollout() {
    return rollout;
  }

  public StepOutcome outcome() {
    return outcome;
  }

  /** When the part of the step that was put off is due. */
  public Result wake() {
    return wake;
  }

  private void roll() {
    Fleet fleet = rollout.plannedFleet();
    int[] sizes =
        rollout.rolls() ? batched(RollingUpdate.next(fleet), fleet) : Recreate.next(fleet);
    String reason = isScalingFromZero() ? scalingReason() : rolloutReason();
    if (rollout.current().isEmpty()
        && (rollout.rolls() || fleet.isDrainedExcept(fleet.current()))) {
      create(sizes[fleet.current()], reason);
      sizes[fleet.current()] = rollout.revisions().getLast().size();
    }
    resize(sizes, reason);
  }

  private int[] batched(int[] step, Fleet fleet) {
    int[] ripe = RollingUpdate.ripePartOf(step, fleet);
    var deployment = rollout.deployment();
    boolean underWay =
        rollout.current().isPresent()
            && deployment.getStatus().getObservedGeneration()
                == deployment.getMetadata().getGeneration();
    if (underWay && !Arrays.equals(ripe, step)) {
      Instant due = memory.endOfWait(now, PATIENCE);
      if (now.isBefore(due)) {
        wake = Result.againAt(due);
        return ripe;
      }
    }
    memory.stopWaiting();
    return step;
  }

  private void create(int size, String reason) {
    try {
      rollout = sets.create(rollout, size, reason);
      outcome = StepOutcome.CREATED;
    } catch (ApiException e) {
      if (!e.isConflict() && !e.reason().equals("NamespaceTerminating")) {
        String name = DesiredReplicaSets.first(rollout, size).getMetadata().getName();
        outcome =
            new StepOutcome.CreateFailed(
                "Failed to create new replica set \"" + name + "\": " + e.getMessage());
      }
      throw e;
    }
  }

  // The current set goes first: once it is renumbered, an undo is visible even if the rest fails.
  private void resize(int[] sizes, String reason) {
    int current = rollout.currentIndex();
    if (current != Fleet.NONE) {
      resize(current, sizes[current], reason);
    }
    for (int i = 0; i < rollout.revisions().size(); i++) {
      if (i != current) {
        resize(i, sizes[i], reason);
      }
    }
  }

  private void resize(int index, int size, String reason) {
    try {
      rollout = sets.resize(rollout, index, size, reason);
    } catch (ApiException e) {
      // A passing fault of the server's own is retried without a word in the status.
      if (e.getMessage().contains("webhook")
          || !(e.isTransient() || e.isConflict() || e.isNotFound())) {
        String name = rollout.revisions().get(index).name();
        outcome =
            new StepOutcome.UpdateRefused(
                "Failed to update replica set \"" + name + "\": " + e.getMessage());
      }
      throw e;
    }
    memory.noteDebts(rollout);
  }

  private boolean isScalingFromZero() {
    return rollout.sum(Revision::size) == 0
        && rollout.current().filter(it -> it.sizedFor() == 0).isPresent();
  }

  private String rolloutReason() {
    long revision =
        Math.max(rollout.nextRevision(), rollout.current().map(Revision::number).orElse(0L));
    return "rollout step to revision " + revision;
  }

  private String scalingReason() {
    int before = rollout.actedOn();
    if (before == rollout.replicas()) {
      return "keeping " + before + " replicas";
    }
    String author = memory.author(rollout.deployment()).map(it -> " by " + it.manager()).orElse("");
    return "replicas changed from " + before + " to " + rollout.replicas() + author;
  }
}
