package dev.ballast.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds crash and staleness bugs. It plays a story once undisturbed, and records the controllers'
 * writes. For each write it then plays the story three times more:
 *
 * <ul>
 *   <li>{@code crash}: the controllers die once the server has stored it, and start afresh.
 *   <li>{@code lost-reply}: the server stores it, and the connection breaks.
 *   <li>{@code stale}: all watches are held back from just before it. The leader works on, then a
 *       standby takes over and works on, and only then do the watches deliver.
 * </ul>
 *
 * <p>Each run must keep the invariant, and settle where the undisturbed one did.
 *
 * {@snippet :
 * cluster
 *     .sweep(run -> run.controllers(new ReplicaSetModule()))
 *     .step(run -> run.create(Manifest.replicaSet("web", 2)))
 *     .step(run -> run.set(Kinds.REPLICA_SET, "web", "spec.replicas", 1))
 *     .invariant(run -> assertTrue(run.list(Kinds.POD).size() <= 2))
 *     .run();
 * }
 *
 * <p>The objects compared are the run's own, of each kind that the controllers write or that the
 * story makes with {@link TestCluster#create}. Names that were generated, UIDs, times, versions,
 * pods' nodes and addresses, and the order of lists do not count.
 *
 * <p>Each run has a {@link TestCluster} of its own, so use the one that is handed over. Several go
 * at once, unless the story makes or changes something outside its namespaces.
 */
public final class Sweep {
  private static final String ONLY = "ballast.sweep.run";
  private static final int AT_ONCE = Math.min(Runtime.getRuntime().availableProcessors() + 1, 8);
  private static final int FAILURES_SHOWN = 3;
  private static final int LINES_SHOWN = 30;

  /**
   * What a sweep covered.
   *
   * @param writes the writes of the undisturbed run
   * @param runs the runs with a fault
   * @param missed those of them whose write never came, as when two statuses were folded into one
   */
  public record Coverage(int writes, int runs, int missed) {}

  private record Verdict(
      Strike strike, boolean struck, List<String> findings, List<String> journal) {}

  private record Undisturbed(Snapshot end, List<Strike.Target> writes, boolean reachesOut) {}

  private final SharedCluster cluster;
  private final Story story;
  private UnaryOperator<List<Strike>> choice = all -> all;

  Sweep(SharedCluster cluster, Function<TestCluster, Controllers> setUp) {
    this.cluster = cluster;
    this.story = new Story(setUp);
  }

  /**
   * Adds what a user does next, once all has settled. It must not wait for the controllers, whose
   * writes are held until it returns.
   */
  public Sweep step(Consumer<TestCluster> change) {
    story.steps.add(change);
    return this;
  }

  /** Adds a check that is run after every write, before the next. It fails by throwing. */
  public Sweep invariant(Consumer<TestCluster> check) {
    story.invariant = story.invariant.andThen(check);
    return this;
  }

  /** Adds a check of where each run ends, which shows that the story did what it was meant to. */
  public Sweep atTheEnd(Consumer<TestCluster> check) {
    story.ending = story.ending.andThen(check);
    return this;
  }

  /**
   * Leaves text that may differ, such as a hash, out of the comparison. The expression is looked
   * for in names, and in lines of the form {@code status.conditions[Ready].reason = Posted}. A line
   * that it matches whole may also be absent.
   */
  public Sweep ignoring(String regex) {
    story.ignored.add(Pattern.compile(regex));
    return this;
  }

  /**
   * Sets how far the controllers' clock must move with no write for a step to have settled. It is
   * 10 s by default, and takes no real time.
   */
  public Sweep settlingFor(Duration calm) {
    story.calm = calm;
    return this;
  }

  /**
   * Sets what happens before each jump of the clock, 5 s at most, such as the nodes' heartbeats.
   */
  public Sweep asTimePasses(Consumer<TestCluster> tick) {
    story.tick = tick;
    return this;
  }

  /** Plays only so many of the runs, chosen by the seed. */
  public Sweep sample(int runs, long seed) {
    if (runs < 1) {
      throw new IllegalArgumentException("a sample needs at least 1 run, not " + runs);
    }
    choice =
        all -> {
          var shuffled = new ArrayList<>(all);
          shuffled.sort(Comparator.comparing(Strike::id));
          Collections.shuffle(shuffled, new Random(seed));
          return shuffled.stream().limit(runs).toList();
        };
    return this;
  }

  /**
   * Plays only the run that a failure named, such as {@code 1:create:pods:2:crash}. The system
   * property {@code ballast.sweep.run} does the same.
   */
  public Sweep only(String run) {
    Strike strike = Strike.parse(run);
    choice = _ -> List.of(strike);
    return this;
  }

  /** Plays the runs, or throws an {@link AssertionError} that names each one that failed. */
  public Coverage run() {
    Optional.ofNullable(System.getProperty(ONLY)).filter(it -> !it.isBlank()).ifPresent(this::only);
    Undisturbed expected = playUndisturbed();
    List<Strike> all =
        expected.writes().stream()
            .flatMap(write -> Stream.of(Strike.Mishap.values()).map(it -> new Strike(write, it)))
            .toList();
    List<Verdict> verdicts =
        choice.apply(all).stream()
            .gather(
                Gatherers.mapConcurrent(
                    expected.reachesOut() ? 1 : AT_ONCE, strike -> judge(strike, expected.end())))
            .toList();
    List<Verdict> failed = verdicts.stream().filter(it -> !it.findings().isEmpty()).toList();
    if (!failed.isEmpty()) {
      requireRepeatable(expected.end());
      throw new AssertionError(report(failed, verdicts.size()));
    }
    int missed = (int) verdicts.stream().filter(it -> !it.struck()).count();
    return new Coverage(expected.writes().size(), verdicts.size(), missed);
  }

  private Undisturbed playUndisturbed() {
    try (var run = new SweepRun(cluster, story, null)) {
      try {
        Snapshot end = run.play();
        if (run.gate.accepted().isEmpty()) {
          throw new AssertionError("The controllers wrote nothing, so there is nothing to sweep");
        }
        return new Undisturbed(end, run.gate.accepted(), run.reachesOut());
      } catch (AssertionError e) {
        throw new AssertionError(
            "The story fails with no fault. " + e.getMessage() + writes(run.gate.journal()), e);
      }
    }
  }

  private Verdict judge(Strike strike, Snapshot expected) {
    try (var run = new SweepRun(cluster, story, strike)) {
      List<String> findings;
      try {
        findings = run.play().differenceFrom(expected);
      } catch (AssertionError | RuntimeException e) {
        findings =
            (e instanceof AssertionError ? String.valueOf(e.getMessage()) : e.toString())
                .lines()
                .toList();
      }
      return new Verdict(strike, run.gate.hasStruck(), findings, run.gate.journal());
    }
  }

  /** Or the faults would be blamed for what differs by chance. */
  private void requireRepeatable(Snapshot expected) {
    List<String> difference = playUndisturbed().end().differenceFrom(expected);
    if (!difference.isEmpty()) {
      throw new AssertionError(
          "Two runs with no fault end differently. If that does not matter, name it in ignoring()."
              + indented(difference));
    }
  }

  private static String report(List<Verdict> failed, int runs) {
    var text = new StringBuilder("%d of %d runs failed: ".formatted(failed.size(), runs));
    text.append(failed.stream().map(it -> it.strike().id()).collect(Collectors.joining(" ")));
    // One of each sort of finding, since a bug usually fails many runs alike.
    var seen = new HashSet<List<String>>();
    failed.stream()
        .filter(it -> seen.add(it.findings()))
        .limit(FAILURES_SHOWN)
        .forEach(it ->
            text.append("\n\nWith %s (- undisturbed, + this run):".formatted(it.strike()))
                .append(indented(it.findings()))
                .append(writes(it.journal()))
                .append("\nRun it alone with -D%s=%s".formatted(ONLY, it.strike().id())));
    return text.toString();
  }

  private static String writes(List<String> journal) {
    int fault =
        IntStream.range(0, journal.size())
            .filter(i -> journal.get(i).endsWith(WriteGate.FAULT))
            .findFirst()
            .orElse(0);
    return "\nIts writes:"
        + indented(journal.subList(Math.max(0, fault - LINES_SHOWN / 3), journal.size()));
  }

  private static String indented(List<String> lines) {
    return lines.stream()
            .limit(LINES_SHOWN)
            .map(line -> "\n  " + line)
            .collect(Collectors.joining())
        + (lines.size() > LINES_SHOWN
            ? "\n  and " + (lines.size() - LINES_SHOWN) + " more lines"
            : "");
  }
}
