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
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * One seed's run. The seed fixes the workloads, the steps and the pauses between them; how those
 * interleave with the controllers is up to the machine.
 */
final class Soak {
  private static final int ROUNDS = 2;
  private static final int STEPS = 12;
  private static final int LONGEST_PAUSE_MILLIS = 400;

  /** Longer than a paced status may wait, so that no write can still be due. */
  private static final Duration QUIET = Duration.ofMillis(5500);

  private final TestCluster cluster;
  private final long seed;
  private final RandomGenerator random;
  private final Tally tally;
  private final Binary binary;
  private final List<String> story = new ArrayList<>();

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
    }
  }

  private void play() {
    cluster.install(new DeploymentConfigModule());
    binary.start();
    var workloads = new Workloads(cluster, random);
    var changes = new Changes(workloads, random);
    var faults = new Faults(cluster, binary, workloads, random);
    story.add(workloads.toString());
    settle(workloads);

    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < STEPS; i++) {
        boolean fault = i % 2 == 0;
        Step step = fault ? faults.next() : changes.next();
        story.add(LocalTime.now(UTC) + " " + step.kind() + " " + step.detail());
        (fault ? tally.faults : tally.changes).merge(step.kind(), 1, Integer::sum);
        step.action().run();
        Waiting.pause(Duration.ofMillis(random.nextInt(LONGEST_PAUSE_MILLIS)));
        workloads.checkBounds();
      }
      story.add(LocalTime.now(UTC) + " every fault ends, and every image is good");
      faults.end();
      workloads.repair();
      // Only the last round waits for statuses, which are paced; pods are enough to go on.
      await().pollInSameThread().untilAsserted(workloads::checkPods);
      workloads.checkBounds();
      workloads.tightenBounds();
    }
    settle(workloads);
    awaitQuiet();
    workloads.checkPods();
    workloads.checkBounds();
    new Statuses(cluster).check();
  }

  private void settle(Workloads workloads) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(250))
        .failFast(binary::requireAlive)
        .untilAsserted(() -> {
          workloads.checkPods();
          new Statuses(cluster).check();
        });
    workloads.checkBounds();
    workloads.tightenBounds();
  }

  private void awaitQuiet() {
    await()
        .atMost(QUIET.multipliedBy(5))
        .failFast(binary::requireAlive)
        .untilAsserted(() -> {
          Instant since = Instant.now().minus(QUIET);
          List<Request> writes = cluster.network().writes();
          assertThat(writes.stream().filter(write -> write.sent().isAfter(since)))
              .as("writes after everything has settled")
              .isEmpty();
        });
  }
}
