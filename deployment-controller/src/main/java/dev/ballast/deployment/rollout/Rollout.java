package dev.ballast.deployment.rollout;

import static java.util.Comparator.comparingLong;

import dev.ballast.api.workload.Bounds;
import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.IntOrPercent;
import dev.ballast.api.workload.PodCounts;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * A Deployment with its ReplicaSets and pods.
 *
 * @param deployment the Deployment
 * @param replicas the size to act on: its own, unless the replicas guard holds another
 * @param revisions its sets, oldest first
 * @param currentIndex which of them has its template, or {@link Fleet#NONE}
 */
public record Rollout(
    Deployment deployment, int replicas, List<Revision> revisions, int currentIndex) {
  public static final Comparator<ReplicaSet> OLDEST_FIRST =
      comparingLong((ReplicaSet set) -> set.getMetadata().getCreationTimestamp().getSeconds())
          .thenComparing(set -> set.getMetadata().getName());

  public Optional<Revision> current() {
    return currentIndex == Fleet.NONE ? Optional.empty() : Optional.of(revisions.get(currentIndex));
  }

  public List<Revision> old() {
    return IntStream.range(0, revisions.size())
        .filter(i -> i != currentIndex)
        .mapToObj(revisions::get)
        .toList();
  }

  /** The number that the current set must have at least. */
  long nextRevision() {
    return old().stream().mapToLong(Revision::number).max().orElse(0) + 1;
  }

  public boolean isPaused() {
    return deployment.getSpec().getPaused();
  }

  public boolean rolls() {
    return !deployment.getSpec().getStrategy().getType().equals("Recreate");
  }

  public Bounds bounds() {
    var rolling = deployment.getSpec().getStrategy().getRollingUpdate();
    return rolls()
        ? Bounds.of(
            IntOrPercent.of(rolling.getMaxSurge()),
            IntOrPercent.of(rolling.getMaxUnavailable()),
            replicas)
        : Bounds.NONE;
  }

  /** The fewest available pods that the user accepts, without the allowance of {@link Bounds}. */
  public int leastAvailableAsWritten() {
    var written = deployment.getSpec().getStrategy().getRollingUpdate().getMaxUnavailable();
    int unavailable = rolls() ? IntOrPercent.of(written).roundedDown(replicas) : 0;
    return replicas == 0 ? 0 : Math.max(1, replicas - unavailable);
  }

  /** The size that the Deployment last acted on, as its sets record it. */
  public int actedOn() {
    int recorded =
        revisions.stream()
            .filter(revision -> revision.size() > 0)
            .mapToInt(Revision::sizedFor)
            .max()
            .orElse(Fleet.NONE);
    if (recorded != Fleet.NONE) {
      return recorded;
    }
    int total = sum(Revision::size);
    // Half-way through a Recreate no set has replicas, yet the Deployment is not scaled to zero.
    return total > 0 || rolls()
        ? total
        : revisions.stream()
            .max(comparingLong(Revision::number))
            .map(latest -> Math.max(0, latest.sizedFor()))
            .orElse(0);
  }

  public int sum(ToIntFunction<Revision> number) {
    long sum = 0;
    for (Revision revision : revisions) {
      sum += number.applyAsInt(revision);
    }
    return Math.clamp(sum, 0, Integer.MAX_VALUE);
  }

  public int active() {
    return sum(revision -> revision.pods().active());
  }

  public int available() {
    return sum(revision -> revision.pods().available());
  }

  public int updated() {
    return current().map(revision -> revision.pods().active()).orElse(0);
  }

  public boolean isComplete() {
    return updated() == replicas && active() == replicas && available() == replicas;
  }

  public Causes causes() {
    return revisions.stream()
        .map(Revision::causes)
        .filter(causes -> !causes.isEmpty())
        .reduce(Causes::plus)
        .orElse(Causes.NONE);
  }

  /** The empty old sets beyond the history limit, lowest revision first. */
  List<Revision> expired() {
    List<Revision> history =
        old().stream()
            .filter(revision -> !revision.set().getMetadata().hasDeletionTimestamp())
            .sorted(comparingLong(Revision::number))
            .toList();
    int excess = Math.max(0, history.size() - deployment.getSpec().getRevisionHistoryLimit());
    return history.stream().limit(excess).filter(Revision::isEmpty).toList();
  }

  public Fleet fleet() {
    int total = deployment.getStatus().getReplicas();
    return new Fleet(
        replicas,
        bounds(),
        revisions.stream().map(it -> it.toMember(total)).toList(),
        currentIndex);
  }

  /** The fleet, with an empty member for the current set if that has yet to be created. */
  Fleet plannedFleet() {
    Fleet fleet = fleet();
    if (currentIndex != Fleet.NONE) {
      return fleet;
    }
    List<Fleet.Member> members = new ArrayList<>(fleet.members());
    members.add(Fleet.Member.EMPTY);
    return new Fleet(replicas, fleet.bounds(), members, revisions.size());
  }

  public Rollout heldAt(int size) {
    return new Rollout(deployment, size, revisions, currentIndex);
  }

  Rollout with(int index, Revision revision) {
    List<Revision> all = new ArrayList<>(revisions);
    all.set(index, revision);
    return new Rollout(deployment, replicas, all, currentIndex);
  }

  Rollout withCreated(ReplicaSet set) {
    List<Revision> all = new ArrayList<>(revisions);
    all.add(
        new Revision(
            set,
            PodCounts.of(List.of(), 0, Instant.EPOCH),
            Causes.of(List.of(), set.getSpec().getReplicas(), 0, Instant.EPOCH),
            0));
    return new Rollout(deployment, replicas, all, revisions.size());
  }
}
