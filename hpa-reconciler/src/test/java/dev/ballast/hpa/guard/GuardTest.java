package dev.ballast.hpa.guard;

import static dev.ballast.api.workload.ReplicasSource.MANIFEST;
import static dev.ballast.api.workload.ReplicasSource.OTHER;
import static dev.ballast.api.workload.ReplicasSource.UNOWNED;
import static dev.ballast.api.workload.ReplicasSource.UNOWNED_AFTER_APPLY;
import static dev.ballast.hpa.Fixtures.NOW;
import static dev.ballast.hpa.Fixtures.SETTINGS;
import static dev.ballast.hpa.Fixtures.autoscaler;
import static dev.ballast.hpa.Fixtures.metadata;
import static dev.ballast.hpa.Fixtures.scale;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.contains;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.ballast.api.Events;
import dev.ballast.api.Peers;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.workload.ReplicasAuthor;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.api.workload.ReplicasSource;
import dev.ballast.hpa.workload.Target;
import dev.ballast.hpa.workload.TargetRef;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardTest {
  private static final ResourceType TYPE = Kinds.DEPLOYMENT.type();
  private static final TargetRef WEB = TargetRef.of(TYPE, new Key("shop", "web"));

  private final Cache<HorizontalPodAutoscaler> autoscalers = mock();
  private final Events events = mock();
  private Instant now = NOW;
  private Guard guard;

  @BeforeEach
  void wire() {
    Caches caches = mock();
    Peers peers = mock();
    when(caches.of(Kinds.AUTOSCALER)).thenReturn(autoscalers);
    when(peers.reconciles(any())).thenReturn(true);
    guard = new Guard(caches, SETTINGS, peers, mock(), events, () -> now);
    given(autoscaler(5, 30).build());
  }

  private void given(HorizontalPodAutoscaler... found) {
    when(autoscalers.by(TargetRef.INDEX, WEB.id())).thenReturn(List.of(found));
  }

  private Optional<Integer> review(
      int actedOn, int replicas, ReplicasSource source, long generation) {
    var author = Optional.of(new ReplicasAuthor("helm", false, NOW)).filter(_ -> source != UNOWNED);
    var workload =
        new ReplicasGuard.Workload(
            TYPE, metadata("web", generation, Map.of(), null), replicas, actedOn, author);
    return guard.review(workload, source).map(ReplicasGuard.Hold::replicas);
  }

  private Optional<Integer> reviewCutAt(int second) {
    now = NOW.plusSeconds(second);
    return review(25, 10, MANIFEST, 2);
  }

  @ParameterizedTest
  @CsvSource({
    "25, 10, MANIFEST, 25",
    "40, 10, MANIFEST, 40",
    "3, 2, MANIFEST, 3",
    "25, 1, UNOWNED_AFTER_APPLY, 25",
    "25, 10, UNOWNED_AFTER_APPLY, ",
    "25, 1, UNOWNED, ",
    "25, 10, OTHER, ",
    "25, 4, OTHER, ",
    "25, 0, MANIFEST, ",
    "25, 26, MANIFEST, ",
    "25, 25, MANIFEST, ",
    "40, 30, MANIFEST, "
  })
  void itHoldsOnlyWhatAManifestSurelyCut(
      int actedOn, int replicas, ReplicasSource source, Integer held) {
    assertThat(review(actedOn, replicas, source, 2)).isEqualTo(Optional.ofNullable(held));
  }

  @Test
  void anAnnotationOrTheAutoscalersDeletionEndsAHold() {
    var optedOut = autoscaler(5, 30);
    optedOut.getMetadataBuilder().putAnnotations(GuardRule.ANNOTATION, "false");
    assertThat(reviewCutAt(0)).isPresent();

    given(optedOut.build());
    assertThat(reviewCutAt(1)).isEmpty();
    given();
    assertThat(reviewCutAt(2)).isEmpty();
  }

  @Test
  void itHoldsWhileItCannotTellWhetherThereIsAnAutoscaler() {
    given();
    when(autoscalers.trouble()).thenReturn(Optional.of("still listing"));

    assertThat(reviewCutAt(0)).contains(25);
  }

  @Test
  void theCountIsDueBackAfterFiveSecondsHoweverOftenItIsReset() {
    reviewCutAt(0);
    now = NOW.plusSeconds(3);
    review(25, 9, MANIFEST, 3);

    assertThat(guard.nextRestore(WEB)).isEqualTo(Result.againAt(NOW.plusSeconds(5)));
  }

  @Test
  void aHoldEndsAfterThirtySecondsWithOneEvent() {
    reviewCutAt(0);
    guard.update(WEB, guard.held(WEB).orElseThrow(), it -> it.postponed("denied by policy", now));

    assertThat(reviewCutAt(29)).isPresent();
    assertThat(reviewCutAt(30)).isEmpty();
    assertThat(reviewCutAt(31)).isEmpty();
    verify(events).warning(any(), any(), eq("ReplicasHoldExpired"), contains("denied by policy"));
  }

  @Test
  void aLateWatchNeverAppliesACountThatWasPutBack() {
    reviewCutAt(0);
    guard.update(WEB, guard.held(WEB).orElseThrow(), Dispute::restored);

    assertThat(reviewCutAt(600)).contains(25);
    assertThat(guard.held(WEB)).isEmpty();
    assertThat(review(25, 10, MANIFEST, 4)).contains(25);
    assertThat(guard.nextRestore(WEB)).isEqualTo(Result.againAt(NOW.plusSeconds(605)));
  }

  @Test
  void theAutoscalerDoesNotScaleFromASizeThatHasNotBeenReviewed() {
    var cut = new Target(TYPE, scale(10), true);
    assertThat(guard.contests(cut)).isTrue();

    review(25, 10, MANIFEST, 2);
    assertThat(guard.contests(cut)).isTrue();

    review(25, 10, OTHER, 3);
    assertThat(guard.contests(cut)).isFalse();
  }

  @Test
  void theAutoscalerDoesNotWaitForAControllerThatNeverAsksForAReview() {
    var ofStatefulSet = autoscaler(5, 30);
    ofStatefulSet.getSpecBuilder().getScaleTargetRefBuilder().setKind("StatefulSet");
    when(autoscalers.by(any(), any())).thenReturn(List.of(ofStatefulSet.build()));

    assertThat(guard.contests(new Target(Kinds.STATEFUL_SET.type(), scale(10), true))).isFalse();
  }

  @Test
  void aDroppedCountIsHeldButTheSameCountThroughScaleIsObeyed() {
    review(25, 25, MANIFEST, 1);
    assertThat(review(25, 1, UNOWNED, 2)).contains(25);
    assertThat(review(25, 1, UNOWNED, 2)).contains(25);
    guard.update(WEB, guard.held(WEB).orElseThrow(), Dispute::restored);

    assertThat(review(25, 1, UNOWNED, 4)).isEmpty();
  }

  @Test
  void aManifestCannotDropACountThatItDoesNotOwn() {
    review(25, 25, UNOWNED, 1);

    assertThat(review(25, 1, UNOWNED_AFTER_APPLY, 2)).isEmpty();
  }

  @Test
  void scalingToZeroAndAtOnceToOneIsObeyed() {
    review(25, 25, MANIFEST, 1);

    assertThat(review(25, 1, UNOWNED, 3)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"OTHER", "UNOWNED"})
  void anOperatorIsObeyedWhileAManifestIsHeld(ReplicasSource source) {
    assertThat(reviewCutAt(0)).isPresent();

    assertThat(review(25, 7, source, 3)).isEmpty();
    assertThat(guard.held(WEB)).isEmpty();
  }

  @Test
  void anAutoscalerThatNamesItsTargetInLowerCaseGuardsIt() {
    var lower = autoscaler(5, 30);
    lower.getSpecBuilder().getScaleTargetRefBuilder().setKind("deployment");
    given(lower.build());

    assertThat(reviewCutAt(0)).contains(25);
    assertThat(guard.held(TargetRef.of(lower.build()))).isPresent();
  }
}
