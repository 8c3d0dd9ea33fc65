package dev.ballast.deployment.rollout;

import dev.ballast.api.workload.Bounds;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A Deployment reduced to the numbers that its arithmetic needs. A decision on it is an array of
 * sizes, one for each member.
 *
 * @param replicas the size to reach
 * @param bounds how far a rollout may stray from it
 * @param members its ReplicaSets, oldest first
 * @param current the index of the one with the Deployment's template, or {@link #NONE}
 */
public record Fleet(int replicas, Bounds bounds, List<Member> members, int current) {
  static final int NONE = -1;

  /**
   * One ReplicaSet.
   *
   * @param size its {@code spec.replicas}
   * @param pods its active pods, and any that may be on their way
   * @param available its available pods
   * @param drained whether it surely has no running pod, not even a terminating one
   * @param sizedFor the Deployment's replicas when it was last sized, or {@link #NONE}
   * @param shareOf the total, surge included, of which its size was then a share
   */
  record Member(int size, int pods, int available, boolean drained, int sizedFor, int shareOf) {
    static final Member EMPTY = new Member(0, 0, 0, true, NONE, 0);

    /** What it takes of the surge: pods that it has yet to delete still hold their place. */
    int footprint() {
      return Math.max(size, pods);
    }

    /** The available pods that outlast a resize to {@code newSize}. The others go first. */
    int availableAt(int newSize) {
      return Math.min(available, newSize);
    }

    boolean isSizedForOtherThan(int replicas) {
      return size > 0 && sizedFor != NONE && sizedFor != replicas;
    }
  }

  int[] sizes() {
    return members.stream().mapToInt(Member::size).toArray();
  }

  public int mostPods() {
    return replicas + bounds.surge();
  }

  public int leastAvailable() {
    return replicas - bounds.unavailable();
  }

  /** How many more pods may exist; negative if there are too many. */
  long room() {
    return mostPods() - sum(Member::footprint);
  }

  long availableAt(int[] sizes) {
    long available = 0;
    for (int i = 0; i < sizes.length; i++) {
      available += members.get(i).availableAt(sizes[i]);
    }
    return available;
  }

  long sum(ToIntFunction<Member> number) {
    long sum = 0;
    for (Member member : members) {
      sum += number.applyAsInt(member);
    }
    return sum;
  }

  boolean isDrainedExcept(int index) {
    for (int i = 0; i < members.size(); i++) {
      if (i != index && !members.get(i).drained()) {
        return false;
      }
    }
    return true;
  }
}
