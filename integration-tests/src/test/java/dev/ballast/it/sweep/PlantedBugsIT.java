package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Sweep;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The sweep can fail: each kind of fault finds its bug, and finds nothing in the bug's twin. */
class PlantedBugsIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  private Sweep sweep(ControllerModule module) {
    return cluster.sweep(run -> {
      run.create(Manifest.of(Planted.ORDERS.type(), "order").with("metadata.labels.order", "true"));
      return run.controllers(module);
    });
  }

  @Test
  void aCrashFindsWorkThatWasOnlyRemembered() {
    assertThatThrownBy(sweep(Planted.notingFirst(false))::run)
        .hasMessageContainingAll(
            "1 of 6 runs failed",
            "a crash just after 'patch configmaps' number 1 of the start",
            "Pod work: there are 0, not 1",
            "-Dballast.sweep.run=0:patch:configmaps:1:crash");
    assertThat(sweep(Planted.notingFirst(true)).run()).isEqualTo(new Sweep.Coverage(2, 6, 0));
  }

  @Test
  void aLostReplyFindsACreateThatIsNotSafeToRepeat() {
    Sweep buggy =
        sweep(Planted.retryingBlindly(false))
            .invariant(run -> assertThat(run.list(Kinds.POD)).hasSizeLessThan(2));
    assertThatThrownBy(buggy::run)
        .hasMessageContainingAll(
            "1 of 3 runs failed: 0:create:pods:1:lost-reply",
            "The invariant broke after create pods");
    assertThat(sweep(Planted.retryingBlindly(true)).run()).isEqualTo(new Sweep.Coverage(1, 3, 0));
  }

  @Test
  void heldWatchesFindADecisionFromAStaleCacheAndThatRunCanBePlayedAlone() {
    var minute = Duration.ofMinutes(1);
    Sweep buggy = sweep(Planted.trustingItsCache(false)).settlingFor(minute);
    assertThatThrownBy(buggy.only("0:create:pods:1:stale")::run)
        .hasMessageContainingAll(
            "1 of 1 runs failed", "- data.state = filled", "+ data.state = failed");
    assertThat(sweep(Planted.trustingItsCache(true)).settlingFor(minute).run())
        .isEqualTo(new Sweep.Coverage(2, 6, 0));
  }
}
