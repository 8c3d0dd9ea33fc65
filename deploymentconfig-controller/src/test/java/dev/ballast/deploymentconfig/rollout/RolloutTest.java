package dev.ballast.deploymentconfig.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.workload.Bounds;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Revision;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutTest {
  private static final String ONE_BY_ONE =
      "strategy.rollingParams: {maxSurge: 1, maxUnavailable: 0}";

  private static String hook(String policy) {
    return "{failurePolicy: " + policy + ", execNewPod: {command: [run]}}";
  }

  private static String recreate(String policy) {
    return "strategy: {type: Recreate, recreateParams: {pre: %s, mid: %<s, post: %<s}}"
        .formatted(hook(policy));
  }

  @Test
  void theFirstRolloutGoesStraightToItsSizeAndNeedsEveryPod() {
    var web = new Simulation("").run(false);
    assertThat(web.log).containsExactly("web-1=4");
    assertThat(web.state()).isEqualTo("1 Running 4");
    assertThat(web.after(600).run(false).state()).isEqualTo("1 Failed 0");
  }

  @Test
  void rollingTradesPodsWithinItsBounds() {
    var web = Simulation.running(ONE_BY_ONE).image("app:2").run(true);
    assertThat(String.join(" ", web.log))
        .isEqualTo("web-2=1 web-1=3 web-2=2 web-1=2 web-2=3 web-1=1 web-2=4 web-1=0");
    assertThat(web.condition("Progressing")).isEqualTo("True NewReplicationControllerAvailable");
  }

  @Property(seed = "8", tries = 60)
  void surgeAndAvailabilityHoldHoweverPodsLag(
      @ForAll @IntRange(max = 9) int size,
      @ForAll @IntRange(max = 3) int surge,
      @ForAll @IntRange(max = 60) int unavailable,
      @ForAll long seed) {
    var web =
        Simulation.running(
                "replicas: %d, strategy.rollingParams: {maxSurge: %d, maxUnavailable: %d%%}"
                    .formatted(size, surge, surge == 0 ? unavailable + 1 : unavailable))
            .image("app:2");
    Bounds bounds = web.situation().config().spec().orElseThrow().strategy().bounds(size);
    var random = new Random(seed);
    for (int i = 0; i < 1000 && !web.state().contains("2 Complete"); i++) {
      web.after(1).step();
      History history = web.situation().history();
      assertThat(history.sum(Revision::footprint)).isLessThanOrEqualTo(size + bounds.surge());
      assertThat(history.sum(Revision::available))
          .isGreaterThanOrEqualTo(size - bounds.unavailable());
      Revision moved = history.all().get(random.nextInt(history.all().size()));
      int alive =
          moved.counts().active() + Integer.signum(moved.replicas() - moved.counts().active());
      web.pods(moved.name(), alive, Math.min(alive, moved.counts().ready() + random.nextInt(2)));
    }
    assertThat(web.state()).isEqualTo("1 Complete 0, 2 Complete " + size);
  }

  @Test
  void recreateRunsEachHookOnceInItsPlace() {
    var web = Simulation.running(recreate("Abort")).image("app:2").run(true);
    assertThat(String.join(" ", web.log))
        .isEqualTo("web-2-hook-pre web-1=0 web-2-hook-mid web-2=1 web-2=4 web-2-hook-post");
  }

  @ParameterizedTest
  @CsvSource({
    "Abort, pre, '1 Complete 4, 2 Failed 0'",
    "Abort, mid, '1 Complete 4, 2 Failed 0'",
    "Abort, post, '1 Complete 4, 2 Failed 0'",
    "Retry, mid, '1 Complete 4, 2 Failed 0'",
    "Ignore, pre, '1 Complete 0, 2 Complete 4'",
    "Ignore, post, '1 Complete 0, 2 Complete 4'"
  })
  void aFailedHookFollowsItsPolicy(String policy, String stage, String outcome) {
    var web = Simulation.running(recreate(policy));
    web.hooks.put("web-2-hook-" + stage, new HookState.Failed("exit 1"));
    assertThat(web.image("app:2").run(true).state()).isEqualTo(outcome);
  }

  @Test
  void aHookMayOutlastTheTimeoutButNotTheDeadline() {
    var web = Simulation.running(recreate("Ignore"));
    web.hooks.put("web-2-hook-pre", new HookState.Busy());
    assertThat(web.image("app:2").run(true).after(20_000).run(true).state())
        .endsWith("2 Running 0");
    assertThat(web.after(1600).run(true).state()).isEqualTo("1 Complete 4, 2 Failed 0");
  }

  @Test
  void recreateCarriesOnWhenOldPodsOutlastTheTimeout() {
    var web = Simulation.running("strategy.type: Recreate").image("app:2");
    while (web.step()) {}
    assertThat(web.state()).isEqualTo("1 Complete 0, 2 Running 0");
    while (web.after(601).step() && !web.state().endsWith("Running 1")) {}
    assertThat(web.state()).isEqualTo("1 Complete 0, 2 Running 1");
  }

  @Test
  void aTimeoutRestoresTheOldRevisionBeforeItEmptiesTheNewOne() {
    var web = Simulation.running("").image("broken").run(false).after(600).run(false);
    assertThat(web.log).endsWith("web-1=4", "web-2=0");
    assertThat(web.condition("Progressing")).isEqualTo("False ProgressDeadlineExceeded");
    assertThat(web.status().toString()).contains("2 pods are not ready");
  }

  @Test
  void aNewLeaderGivesPodsAMomentBeforeItCallsATimeout() {
    var web = Simulation.running(ONE_BY_ONE).image("app:2").run(false).after(3000);
    web.leadingSince = web.now;
    assertThat(web.step()).isFalse();
    assertThat(web.after(10).run(false).state()).endsWith("2 Failed 0");
  }

  @Test
  void aLateRetryGetsFreshClocksAndTheCurrentSize() {
    var web = Simulation.running("").image("app:2").run(false).after(600).run(false);
    web.change("replicas: 6").run(false).after(100_000).annotate("web-2", Names.PHASE, "New");
    assertThat(web.run(true).state()).isEqualTo("1 Complete 0, 2 Complete 6");
  }

  @Test
  void aCancelledRolloutRollsBack() {
    var web = Simulation.running("").image("app:2").run(false);
    assertThat(web.annotate("web-2", Names.CANCELLED, "true").run(false).state())
        .isEqualTo("1 Complete 4, 2 Failed 0");
    assertThat(web.condition("Progressing")).isEqualTo("False RolloutCancelled");
  }

  @Test
  void aNewerTemplateCancelsTheRolloutUnderWay() {
    var web = Simulation.running("").image("app:2").run(false).image("app:3").run(true);
    assertThat(web.state()).isEqualTo("1 Complete 0, 2 Failed 0, 3 Complete 4");
    assertThat(web.situation().history().version(2).orElseThrow().annotation(Names.REASON))
        .isEqualTo("newer deployment was found running");
  }

  @Test
  void aRolloutBegunByOpenShiftResumesPastItsPreHook() {
    var web =
        Simulation.running("strategy.rollingParams.pre: " + hook("Abort"))
            .image("app:2")
            .run(false);
    web.forget("web-2", Names.STAGE, Names.STARTED, Names.PROGRESSED);
    assertThat(web.run(true).state()).isEqualTo("1 Complete 0, 2 Complete 4");
    assertThat(web.log).containsOnlyOnce("web-2-hook-pre");
  }

  @ParameterizedTest
  @CsvSource({"Abort, '1 Complete 4, 2 Failed 0', 0", "Ignore, '1 Complete 0, 2 Complete 4', 5"})
  void tagImagesIsAFailedHookThatIsKnownInAdvance(String policy, String outcome, int resizes) {
    var web = Simulation.running("");
    web.change("strategy.rollingParams.post: {failurePolicy: " + policy + ", tagImages: [{}]}");
    assertThat(web.image("app:2").run(true).state()).isEqualTo(outcome);
    assertThat(web.log).hasSize(resizes);
    assertThat(web.condition("NeedsOpenShift")).isEqualTo("True TagImagesHook");
  }
}
