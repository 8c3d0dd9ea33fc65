package dev.ballast.deployment.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.workload.IntOrPercent;
import dev.ballast.deployment.rollout.Fleet.Member;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class RolloutPropertiesTest {
  private static final int MOST_REPLICAS = 40;

  @Property(seed = "1", tries = 2000, edgeCases = EdgeCasesMode.NONE)
  void surgeAndAvailabilityHoldWhateverHappensAndTheRolloutEnds(
      @ForAll @IntRange(max = MOST_REPLICAS) int replicas,
      @ForAll("bounds") IntOrPercent surge,
      @ForAll("bounds") IntOrPercent unavailable,
      @ForAll long order) {
    Simulation simulation = new Simulation(replicas, surge, unavailable);
    simulation.release();
    Random random = new Random(order);

    for (int i = random.nextInt(400); i > 0; i--) {
      int pick = random.nextInt(1000);
      switch (random.nextInt(60)) {
        case 0 -> simulation.release();
        case 1 -> simulation.undo(pick);
        case 2 -> simulation.scale(pick % (MOST_REPLICAS + 1));
        case 3 -> simulation.scale(Math.max(0, simulation.fleet().replicas() + pick % 3 - 1));
        case 4, 5 -> simulation.failPod(pick);
        default -> {
          switch (random.nextInt(5)) {
            case 0 -> reconcileWithinBounds(simulation, random.nextBoolean());
            case 1, 2 -> simulation.movePod(pick);
            default -> simulation.readyPod(pick);
          }
        }
      }
    }

    // Each round replaces at least one pod, in at most two decisions.
    for (int round = 0; round < 8 * MOST_REPLICAS && !simulation.isComplete(); round++) {
      reconcileWithinBounds(simulation, false);
      simulation.settle();
    }
    assertThat(simulation.isComplete()).as("%s is complete", simulation.fleet()).isTrue();
  }

  @Property(seed = "2")
  void hugeCountsNeverOverflow(
      @ForAll @IntRange(min = Integer.MAX_VALUE - 1000) int replicas,
      @ForAll("bounds") IntOrPercent surge,
      @ForAll("bounds") IntOrPercent unavailable) {
    Simulation simulation = new Simulation(10, surge, unavailable);
    simulation.release();
    simulation.reconcile(false);

    for (int size : new int[] {replicas, replicas / 2, replicas}) {
      simulation.scale(size);
      reconcileWithinBounds(simulation, false);
      reconcileWithinBounds(simulation, false);
    }
  }

  @Provide
  Arbitrary<IntOrPercent> bounds() {
    return Arbitraries.oneOf(
        Arbitraries.integers().between(0, 12).map(pods -> new IntOrPercent(pods, false)),
        Arbitraries.integers().between(0, 100).map(share -> new IntOrPercent(share, true)));
  }

  /** No decision adds to an excess of pods, or to a lack of available ones. */
  private static void reconcileWithinBounds(Simulation simulation, boolean patient) {
    Fleet before = simulation.fleet();
    simulation.reconcile(patient);
    Fleet after = simulation.fleet();

    boolean surgeHolds =
        after.sum(Member::footprint) <= Math.max(before.mostPods(), before.sum(Member::footprint));
    boolean availabilityHolds =
        after.availableAt(after.sizes())
            >= Math.min(before.leastAvailable(), before.availableAt(before.sizes()));
    assertThat(
            surgeHolds && availabilityHolds && Arrays.stream(after.sizes()).allMatch(it -> it >= 0))
        .withFailMessage(() -> before + "\nbecame\n" + after)
        .isTrue();
  }
}
