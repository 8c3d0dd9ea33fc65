package dev.ballast.it.soak;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.cluster.Waiting;
import dev.ballast.deploymentconfig.DeploymentConfigModule;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.awaitility.core.ThrowingRunnable;

/**
 * One seed's run. The seed fixes the workloads, the steps and the pauses between them; how those
 * interleave with the controllers is up to the machine.
 */
final class Soak {
  private static final int ROUNDS = 2;
  private static final int STEPS_BEFORE_ORDEAL = 2;
  private static final int STEPS_IN_ORDEAL = 4;
  private static final int LONGEST_PAUSE_MILLIS = 300;

  /** Longer than a paced status may wait, so that no write can still be due. */
  private static final Duration QUIET = Duration.ofMillis(5500);

  /** For two minutes a budget leaves out an evicted pod that a restore has brought back. */
  private static final Duration SETTLING = Duration.ofSeconds(140);

  private final TestCluster cluster;
  private final long seed;
  private final RandomGenerator random;
  private final Tally tally;
  private final Binary binary;
  private final List<String> story = new ArrayList<>();
  private Workloads workloads;
  private Estate estate;

  Soak(TestCluster cluster, long seed, Path log, Tally tally) {
    this.cluster = cluster;
    this.seed = seed;
    this.random = new SplittableRandom(seed);
    this.tally = tally;
    this.binary = new Binary(cluster, log);
  }

  void run() {
    long began = System.nanoTime();
    tally.seeds++;
    try {
      play();
      System.out.printf(
          "seed %d: no violation (%.0f s)%n", seed, (System.nanoTime() - began) / 1e9);
    } catch (AssertionError | RuntimeException e) {
      String finding = String.valueOf(e.getMessage()).strip().lines().findFirst().orElse("");
      tally.violations.add("seed " + seed + ": " + finding);
      System.out.printf("seed %d: %s%n", seed, finding);
      throw new AssertionError(
          """
          seed %d failed. Repeat it with `make soak SEED=%d`.
          %s
          Steps:
          %s
          Ballast last said:
          %s\
          """
              .formatted(seed, seed, e.getMessage(), String.join("\n", story), binary.lastWords()),
          e);
    } finally {
      binary.kill();
    }
  }

  private void play() {
    cluster.install(new DeploymentConfigModule());
    binary.start();
    estate = new Estate(cluster, random);
    workloads = new Workloads(cluster, random);
    var faults = new Faults(cluster, binary, workloads, estate.safety, random);
    story.add(workloads.toString());
    settle();

    var ordeals =
        new ArrayList<>(
            List.of(
                Ordeal.lostNode(cluster, estate),
                Ordeal.stockTurn(cluster, binary, faults, workloads)));
    if (!cluster.local().isAttached()) {
      ordeals.addFirst(Ordeal.restore(cluster, workloads, estate));
    }
    for (int round = 0; round < ROUNDS; round++) {
      playRound(faults, ordeals.get(Math.floorMod(seed + round, ordeals.size())));
    }
    estate.removeSpareNodes();
    settle();
    awaitQuiet();
    checkPods();
    checkBounds();
    checkStatuses();
  }

  private void playRound(Faults faults, Ordeal ordeal) {
    var changes = new Changes(workloads, random);
    playSteps(STEPS_BEFORE_ORDEAL, changes, () -> take(faults.next(), tally.faults));
    tell("begins: " + ordeal.kind());
    tally.faults.merge(ordeal.kind(), 1, Integer::sum);
    Runnable end = ordeal.begin().get();
    playSteps(
        STEPS_IN_ORDEAL,
        changes,
        ordeal.withFaults() ? () -> take(faults.next(), tally.faults) : this::pause);
    tell("every fault ends, and every image is good");
    faults.end();
    end.run();
    tell("has ended: " + ordeal.kind() + ", leaving " + new Statuses(cluster).describeSets());
    workloads.repair();
    // Only the last round waits for statuses, which are paced; pods are enough to go on.
    awaitThat(this::checkPods);
  }

  private void playSteps(int count, Changes changes, Runnable fault) {
    for (int i = 0; i < count; i++) {
      fault.run();
      take(estate.next(random), tally.changes);
      take(changes.next(), tally.changes);
    }
  }

  private void take(Step step, Map<String, Integer> counts) {
    tell(step.kind() + " " + step.detail());
    counts.merge(step.kind(), 1, Integer::sum);
    step.action().run();
    pause();
    estate.disks.work();
    checkBounds();
  }

  private void pause() {
    Waiting.pause(Duration.ofMillis(random.nextInt(LONGEST_PAUSE_MILLIS)));
  }

  private void tell(String event) {
    story.add(LocalTime.now(UTC) + " " + event);
  }

  private void settle() {
    awaitThat(() -> {
      checkPods();
      checkStatuses();
    });
  }

  private void awaitThat(ThrowingRunnable check) {
    await()
        .atMost(SETTLING)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(250))
        .failFast(binary::requireAlive)
        .untilAsserted(check);
    checkBounds();
    workloads.tightenBounds();
  }

  private void checkBounds() {
    estate.safety.check();
    workloads.checkBounds();
  }

  private void checkPods() {
    estate.checkPods();
    workloads.checkPods();
  }

  private void checkStatuses() {
    new Statuses(cluster).check();
    estate.checkStatuses();
  }

  private void awaitQuiet() {
    await()
        .atMost(QUIET.multipliedBy(5))
        .failFast(binary::requireAlive)
        .untilAsserted(() -> {
          Instant since = Instant.now().minus(QUIET);
          // The manager also sees what other tests have left behind.
          List<Request> writes =
              cluster.network().writes().stream()
                  .filter(it -> it.uri().getPath().contains(cluster.namespace()))
                  .toList();
          assertThat(writes.stream().filter(write -> write.sent().isAfter(since)))
              .as("writes after everything has settled")
              .isEmpty();
        });
  }
}
