package dev.ballast.replicaset;

import static dev.ballast.replicaset.Samples.NOW;
import static dev.ballast.replicaset.Samples.failed;
import static dev.ballast.replicaset.Samples.pod;
import static dev.ballast.replicaset.Samples.read;
import static dev.ballast.replicaset.Samples.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ballast.api.Flags;
import dev.ballast.api.Peers;
import dev.ballast.api.Result;
import dev.ballast.api.object.Pod;
import dev.ballast.api.workload.ReplicasGuard;
import dev.ballast.support.FailedPodBackoff;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SizingTest {
  private final Peers peers = mock();
  private final Sizing sizing = sizing(Duration.ofMinutes(5));
  private final SetMemory memory = new SetMemory();
  private final PodSet one = read(set(1, 0));

  @Test
  void afterTwoRetriesTheWaitForPodsThatFailAtOnceDoublesFromASecondToFiveMinutes() {
    spendRetries(one);
    List<Pod> pods = new ArrayList<>();
    List<Long> waits = new ArrayList<>();
    Instant now = NOW;
    for (int round = 0; round < 11; round++) {
      pods.add(failed("pod" + round, now));
      Sizing.Size size = sizing.of(one, memory, pods, now);
      assertThat(size.least()).isZero();
      Instant due = ((Result.Again) size.again()).time();
      waits.add(now.until(due).toSeconds());
      now = due;
      assertThat(sizing.of(one, memory, pods, now).least()).isOne();
    }
    assertThat(waits).containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L, 300L, 300L);
  }

  @Test
  void podsThatFailTogetherAreOneRoundAndHoldBackOnlyTheirOwnReplacements() {
    PodSet ten = read(set(10, 8));
    spendRetries(ten);
    sizing.of(ten, memory, List.of(failed("a", NOW)), NOW);

    assertThat(
            sizing.of(
                ten, memory, List.of(failed("a", NOW), failed("b", NOW)), NOW.plusMillis(100)))
        .isEqualTo(new Sizing.Size(8, 10, false, Result.againAt(NOW.plusSeconds(1))));
  }

  @Test
  void aFixedTemplateSkipsTheWait() {
    List<Pod> pods = List.of(failed("a", NOW));
    spendRetries(one);
    assertThat(sizing.of(one, memory, pods, NOW).least()).isZero();
    ReplicaSet.Builder fixed = set(1, 0);
    fixed
        .getSpecBuilder()
        .getTemplateBuilder()
        .getSpecBuilder()
        .addContainersBuilder()
        .setImage("fixed");

    assertThat(sizing.of(read(fixed), memory, pods, NOW).least()).isOne();
  }

  @Test
  void theWaitStartsAfreshOnceAReplacementHasLasted() {
    spendRetries(one);
    sizing.of(one, memory, List.of(failed("a", NOW)), NOW);
    Instant later = NOW.plusSeconds(600);

    assertThat(sizing.of(one, memory, List.of(failed("b", later)), later).again())
        .isEqualTo(Result.againAt(later.plusSeconds(1)));
  }

  @Test
  void aPodThatFailsLateOrWhileBeingDeletedIsReplacedAtOnce() {
    spendRetries(one);
    Pod deleted =
        pod(
            "b",
            it -> {
              it.phase = Pod.Phase.FAILED;
              it.created = NOW;
              it.deleted = NOW;
            });

    assertThat(
            sizing
                .of(one, memory, List.of(failed("a", NOW.minusSeconds(61)), deleted), NOW)
                .least())
        .isOne();
  }

  @Test
  void aLongestWaitOfZeroTurnsBackOffOff() {
    Sizing eager = sizing(Duration.ZERO);
    for (int round = 0; round < 5; round++) {
      assertThat(eager.of(one, memory, List.of(failed("pod" + round, NOW)), NOW).least()).isOne();
    }
  }

  @Test
  void aPodThatBecomesReadyEndsTheWaitAndOneBadNodeThenCostsNone() {
    PodSet many = read(set(20, 0));
    spendRetries(many);
    List<Pod> pods = new ArrayList<>(List.of(failed("first", NOW)));
    assertThat(sizing.of(many, memory, pods, NOW).least()).isEqualTo(19);

    for (int n = 0; n < 100; n++) {
      pods.add(n % 8 == 0 ? pod("good" + n, _ -> {}) : failed("bad" + n, NOW));
      assertThat(sizing.of(many, memory, pods, NOW).least()).isEqualTo(20);
    }
  }

  @Test
  void podsThatWereReadyAllAlongDoNotKeepTheWaitOff() {
    PodSet two = read(set(2, 1));
    List<Pod> pods = new ArrayList<>(List.of(pod("old", _ -> {})));
    while (pods.size() < 100 && sizing.of(two, memory, pods, NOW).least() == 2) {
      pods.add(failed("bad" + pods.size(), NOW));
    }

    assertThat(pods).hasSizeLessThan(15);
  }

  private void spendRetries(PodSet set) {
    for (String uid : List.of("once", "twice")) {
      assertThat(sizing.of(set, memory, List.of(failed(uid, NOW)), NOW).least())
          .isEqualTo(set.replicas());
    }
  }

  @Test
  void theGuardHoldsTheSizeLastActedOnRatherThanALaggingStatus() {
    guardAgainstShrinking();
    sizing.of(read(set(25, 20)), memory, List.of(), NOW);

    for (int reset = 0; reset < 2; reset++) {
      assertThat(sizing.of(read(lowered(set(10, 20))), memory, List.of(), NOW))
          .isEqualTo(new Sizing.Size(25, 25, true, Result.againAt(NOW.plusSeconds(5))));
    }
  }

  @Test
  void theGuardHoldsAChangeMadeWhileNoManagerRan() {
    guardAgainstShrinking();

    assertThat(sizing.of(read(lowered(set(10, 25))), memory, List.of(), NOW).most()).isEqualTo(25);
  }

  @Test
  void theGuardIsNotAskedAboutADeploymentsSet() {
    guardAgainstShrinking();
    ReplicaSet.Builder owned = lowered(set(10, 25));
    owned
        .getMetadataBuilder()
        .addOwnerReferencesBuilder()
        .setApiVersion("apps/v1")
        .setKind("Deployment")
        .setController(true);

    assertThat(sizing.of(read(owned), memory, List.of(), NOW).most()).isEqualTo(10);
  }

  private static ReplicaSet.Builder lowered(ReplicaSet.Builder set) {
    set.getMetadataBuilder().setGeneration(2);
    return set;
  }

  private void guardAgainstShrinking() {
    ReplicasGuard guard =
        it ->
            Optional.of(new ReplicasGuard.Hold(it.actedOn(), NOW.plusSeconds(5)))
                .filter(_ -> it.replicas() < it.actedOn());
    when(peers.service(ReplicasGuard.class)).thenReturn(Optional.of(guard));
  }

  private Sizing sizing(Duration longestBackoff) {
    Flags flags = mock();
    when(flags.get(FailedPodBackoff.LONGEST)).thenReturn(longestBackoff);
    return new Sizing(peers, flags);
  }
}
