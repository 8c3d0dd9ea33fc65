package dev.ballast.testkit;

import dev.ballast.cluster.Waiting;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plays a story once, in a sandbox of its own, with one fault or none. */
final class SweepRun implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(4);
  private static final Duration SHORTEST_JUMP = Duration.ofSeconds(1);
  private static final Duration LONGEST_JUMP = Duration.ofSeconds(5);
  private static final int MOST_BURSTS = 100;

  final WriteGate gate;
  private final Story story;
  private final @Nullable Strike strike;
  private final Sandbox sandbox;
  private final TestCluster cluster;

  SweepRun(SharedCluster shared, Story story, @Nullable Strike strike) {
    this.story = story;
    this.strike = strike;
    sandbox = new Sandbox(shared);
    var own = new TestCluster(sandbox);
    cluster = own;
    gate = new WriteGate(sandbox, strike, () -> story.invariant.accept(own));
    sandbox.network.checkWritesAt(gate);
  }

  /** Returns where it settles. A broken invariant, or a run that never settles, is thrown. */
  Snapshot play() {
    sandbox.newNamespace();
    sandbox.afterwards(() -> sandbox.footprint.erase(cluster.reader(), cluster.writer()));
    Controllers controllers = story.setUp.apply(cluster);
    controllers.onWrite(sandbox.footprint::written);
    if (strike == null) {
      controllers.launch();
    } else {
      if (strike.mishap() == Strike.Mishap.STALE) {
        controllers.standBy();
      }
      controllers.lead();
    }
    var stillness = new Stillness(sandbox, controllers);
    finishStep(controllers, stillness);
    for (Consumer<TestCluster> step : story.steps) {
      gate.takeStep(() -> step.accept(cluster));
      finishStep(controllers, stillness);
    }
    story.ending.accept(cluster);
    return Snapshot.of(sandbox.footprint.objects(cluster.reader()), sandbox.name, story.ignored);
  }

  boolean reachesOut() {
    return sandbox.footprint.reachesOut();
  }

  private void finishStep(Controllers controllers, Stillness stillness) {
    settle(controllers, stillness);
    if (sandbox.network.holdsWatches()) {
      controllers.failOver();
      settle(controllers, stillness);
      sandbox.network.releaseWatches();
      settle(controllers, stillness);
    }
    gate.checkInvariant("once a step had settled");
    gate.throwAnyViolation();
  }

  /** Moves the clock whenever all is still, until the story's calm has passed with no write. */
  private void settle(Controllers controllers, Stillness stillness) {
    Duration calm = Duration.ZERO;
    int bursts = 0;
    int writes = awaitStillness(controllers, stillness, -1);
    while (calm.compareTo(story.calm) < 0) {
      if (story.tick != null) {
        story.tick.accept(cluster);
        writes = awaitStillness(controllers, stillness, -1);
      }
      Duration jump = Collections.min(List.of(calm.plus(SHORTEST_JUMP), LONGEST_JUMP));
      sandbox.clock.advance(jump);
      int before = writes;
      writes = awaitStillness(controllers, stillness, before);
      calm = writes == before ? calm.plus(jump) : Duration.ZERO;
      if (writes != before && ++bursts > MOST_BURSTS) {
        throw new AssertionError("It never settles: the controllers write whenever time passes");
      }
    }
  }

  /** Returns the number of writes. If that is {@code known}, the server need not be asked. */
  private int awaitStillness(Controllers controllers, Stillness stillness, int known) {
    long deadline = System.nanoTime() + TestCluster.PATIENCE.toNanos();
    while (deadline - System.nanoTime() > 0) {
      Waiting.pause(POLL);
      gate.throwAnyViolation();
      if (gate.hasCrashed()) {
        restart(controllers);
      }
      int writes = gate.accepted().size();
      if (stillness.controllersAreIdle()
          && (writes == known || (stillness.nothingIsOnItsWay() && stillness.controllersAreIdle()))
          && writes == gate.accepted().size()
          && !gate.hasCrashed()) {
        return writes;
      }
    }
    throw new AssertionError(
        "It has not settled after %d s. The controllers are %s"
            .formatted(TestCluster.PATIENCE.toSeconds(), controllers.states()));
  }

  private void restart(Controllers controllers) {
    controllers.crash();
    Waiting.until(
        "the last writes are refused", TestCluster.PATIENCE, () -> !sandbox.network.isWriting());
    gate.reopen();
    controllers.lead();
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
