package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.it.NeedsKubernetes134;
import dev.ballast.testkit.Sweep;
import dev.ballast.testkit.TestCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sweeps a seeded sample of the built-in controllers' stories. With {@code -Dsweep.stories=all}, or
 * some names, it sweeps those whole.
 */
@NeedsKubernetes134
class SweepIT {
  private static final String CHOSEN = System.getProperty("sweep.stories", "");
  private static final long SEED = Long.getLong("sweep.seed", 1);
  private static final int SAMPLED_STORIES = 3;
  private static final int SAMPLED_RUNS = 3;

  private static final Set<String> CONTROLLERS = new TreeSet<>();
  private static final List<Sweep.Coverage> PASSED = new ArrayList<>();
  private static final List<String> FAILED = new ArrayList<>();

  @RegisterExtension final TestCluster cluster = new TestCluster();

  static List<Story> stories() {
    var all = new ArrayList<>(Story.all());
    if (CHOSEN.isEmpty()) {
      Collections.shuffle(all, new Random(SEED));
      return all.subList(0, SAMPLED_STORIES);
    }
    if (CHOSEN.equals("all")) {
      return all;
    }
    List<String> names = List.of(CHOSEN.split(","));
    assertThat(all).extracting(Story::name).as("the stories").containsAll(names);
    return all.stream().filter(it -> names.contains(it.name())).toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("stories")
  void noFaultAtAnyWriteChangesWhereAStoryEnds(Story story) {
    long began = System.nanoTime();
    CONTROLLERS.addAll(story.controllers());
    Sweep sweep = story.on(cluster);
    int runs =
        Integer.getInteger("sweep.runs", CHOSEN.isEmpty() ? SAMPLED_RUNS : Integer.MAX_VALUE);
    try {
      Sweep.Coverage covered = sweep.sample(runs, SEED).run();
      PASSED.add(covered);
      System.out.printf(
          "%-22s %3d writes %4d runs %4.0f s%n",
          story, covered.writes(), covered.runs(), (System.nanoTime() - began) / 1e9);
    } catch (AssertionError e) {
      FAILED.add(story.name());
      System.out.printf(
          "%-22s %s%nor with `make sweep STORY=%s RUN=…`%n", story, e.getMessage(), story);
      throw e;
    }
  }

  @AfterAll
  static void report() {
    System.out.printf(
        "%n%d controllers. %d stories passed, with %d writes and %d runs, of which %d never came to"
            + " their write. %d failed: %s%n",
        CONTROLLERS.size(),
        PASSED.size(),
        PASSED.stream().mapToInt(Sweep.Coverage::writes).sum(),
        PASSED.stream().mapToInt(Sweep.Coverage::runs).sum(),
        PASSED.stream().mapToInt(Sweep.Coverage::missed).sum(),
        FAILED.size(),
        FAILED);
  }
}
