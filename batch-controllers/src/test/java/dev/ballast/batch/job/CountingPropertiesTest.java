package dev.ballast.batch.job;

import static dev.ballast.batch.job.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1Batch.JobStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Takes the decisions' steps in a random order, and any part of each, as crashes and refusals
 * would. Pods end at random meanwhile, and are collected as soon as they are released.
 */
class CountingPropertiesTest {
  private static final int COMPLETIONS = 8;

  private static final class World {
    final Random dice;
    final Map<String, String> pods = new TreeMap<>();
    final Set<Integer> succeededIndexes = new HashSet<>();
    final Map<Integer, Integer> failuresOfIndex = new HashMap<>();
    ManagedJob job;
    int created;
    int successes;
    int failures;

    World(long seed, String spec) {
      dice = new Random(seed);
      job = Samples.job(Samples.spelled(spec + " parallelism: " + dice.nextInt(1, 5)), "");
    }

    Tally tally() {
      return new Tally(
          job,
          pods.entrySet().stream().map(it -> Samples.pod(it.getKey(), it.getValue())).toList());
    }

    void run() {
      for (int step = 0; !JobConditions.isFinished(job.model()); step++) {
        assertThat(step).as("steps until the Job ends").isLessThan(5_000);
        Tally tally = tally();
        Optional<Ending> ending = Ending.of(tally, NOW, NOW);
        switch (dice.nextInt(4)) {
          case 0 ->
              some(ending.isEmpty()
                      ? Resize.of(tally, NOW, NOW.plusSeconds(600)).vacancies()
                      : List.<Integer>of())
                  .forEach(index -> create(tally, index));
          case 1 -> store(NextStatus.of(tally, ending, NOW, true, NOW));
          case 2 -> some(Uncounted.releasable(tally)).forEach(pod -> pods.remove(pod.uid()));
          default -> some(tally.active()).forEach(this::end);
        }
      }
    }

    <T> List<T> some(List<T> items) {
      return items.stream().filter(_ -> dice.nextBoolean()).toList();
    }

    void create(Tally tally, int index) {
      assertThat(succeededIndexes)
          .as("no index runs again after its success")
          .doesNotContain(index);
      Map<String, String> annotations =
          DesiredPods.of(tally, index).getMetadata().getAnnotationsMap();
      pods.put(
          "p" + created++,
          "Running index=%d failures=%s ignored=%s"
              .formatted(
                  index,
                  annotations.getOrDefault(JobPod.FAILURE_COUNT, "0"),
                  annotations.getOrDefault(JobPod.IGNORED_COUNT, "0")));
      assertThat(tally().active()).hasSizeLessThanOrEqualTo(job.spec().getParallelism());
    }

    void end(JobPod pod) {
      int fate = dice.nextInt(5);
      pods.put(
          pod.uid(),
          pods.get(pod.uid())
              .replace(
                  "Running",
                  fate == 0 ? "Failed exit=42" : fate == 1 ? "Failed exit=1" : "Succeeded"));
      if (fate == 1) {
        failures++;
        failuresOfIndex.merge(pod.index(), 1, Integer::sum);
      } else if (fate > 1) {
        successes++;
        if (job.isIndexed()) {
          succeededIndexes.add(pod.index());
        }
      }
    }

    void store(JobStatus next) {
      assertThat(next.getSucceeded()).isBetween(job.status().getSucceeded(), successes);
      assertThat(next.getFailed()).isBetween(job.status().getFailed(), failures);
      job = ManagedJob.of(job.model().toBuilder().setStatus(next).build());
    }
  }

  @Property(seed = "1", tries = 60)
  void everyResultIsCountedOnceAndNothingRunsTwice(@ForAll long seed, @ForAll boolean indexed) {
    var world =
        new World(
            seed,
            (indexed ? "indexed=" : "completions: ")
                + COMPLETIONS
                + " backoffLimit: 999 on42=Ignore");

    world.run();

    assertThat(world.job.status().getSucceeded()).isEqualTo(world.successes).isEqualTo(COMPLETIONS);
    assertThat(world.job.status().getFailed()).isEqualTo(world.failures);
    assertThat(world.pods).isEmpty();
  }

  @Property(seed = "2", tries = 60)
  void anIndexGetsExactlyItsOwnRetries(@ForAll long seed) {
    var world =
        new World(
            seed,
            "indexed=" + COMPLETIONS + " backoffLimit: 999 backoffLimitPerIndex: 1 on42=Ignore");

    world.run();

    IndexSet failed = IndexSet.parse(world.job.status().getFailedIndexes(), COMPLETIONS);
    for (int index = 0; index < COMPLETIONS; index++) {
      int failures = world.failuresOfIndex.getOrDefault(index, 0);
      assertThat(failures).isLessThanOrEqualTo(2);
      assertThat(failed.contains(index))
          .isEqualTo(failures == 2)
          .isNotEqualTo(world.succeededIndexes.contains(index));
    }
    assertThat(world.job.status().getFailed()).isEqualTo(world.failures);
  }
}
