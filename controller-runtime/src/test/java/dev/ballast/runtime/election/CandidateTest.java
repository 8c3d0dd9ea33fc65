package dev.ballast.runtime.election;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.object.Json;
import dev.ballast.runtime.election.SimulatedElection.Fault;
import dev.ballast.runtime.election.SimulatedElection.Instance;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CandidateTest {
  private final SimulatedElection world = new SimulatedElection();
  private final Instance first = world.new Instance("first");
  private final Instance second = world.new Instance("second");

  @Test
  void aStandbyWaitsOutTheLeaseFromItsOwnFirstLookWhateverRenewTimeSays() {
    world.store(world.stored.heldBy("other", ofSeconds(15), Instant.EPOCH));
    second.step();
    world.pass(ofMillis(14_500));

    assertThat(second.step()).isEqualTo(ofMillis(500));
    assertThat(second.mayWrite()).isFalse();

    world.pass(ofMillis(500));
    second.step();
    assertThat(second.mayWrite()).isTrue();
    assertThat(second.inherited).isEmpty();
    assertThat(world.stored.record().at("leaseTransitions").number(0)).isEqualTo(1);
    assertThat(world.stored.record().at("renewTime").text()).matches(".*:\\d\\d\\.\\d{6}Z");
  }

  @Test
  void aCleanStopHandsOverItsVersionsAtOnceAndAcquiringErasesThem() throws IOException {
    first.step();
    second.step();
    first.stop();
    first.step();
    second.step();

    assertThat(first.mayWrite()).isFalse();
    assertThat(second.inherited).contains(Map.of("pods", 7L));
    assertThat(world.stored.json().toString()).doesNotContain("last-versions");
  }

  @Test
  void aStopWithUnansweredWritesLeavesNoVersions() throws IOException {
    first.step();
    first.lastVersions = Optional.empty();
    first.stop();
    second.step();

    assertThat(second.mayWrite()).isTrue();
    assertThat(second.inherited).isEmpty();
  }

  @Test
  void theLeaseIsRenewedWhileWritesDrain() throws IOException {
    first.step();
    first.whileResigning =
        () -> {
          for (int i = 0; i < 10; i++) {
            world.pass(ofSeconds(2));
            first.step();
            second.step();
          }
        };
    first.stop();

    assertThat(second.tenures).isEmpty();
    assertThat(world.stored.lastVersions()).isPresent();
  }

  @Test
  void versionsThatAForeignHolderLeftInPlaceAreNotTrusted() throws IOException {
    first.step();
    first.stop();
    world.store(new Lease(world.stored.json().with(List.of("spec", "leaseTransitions"), 1)));
    second.step();

    assertThat(second.mayWrite()).isTrue();
    assertThat(second.inherited).isEmpty();
  }

  @Test
  void norAreTheyIfThatHolderCountedNoTransition() throws IOException {
    first.step();
    first.stop();
    world.store(
        new Lease(
            world.stored.json().with(List.of("spec", "renewTime"), "2040-01-01T00:00:00.000000Z")));
    second.step();

    assertThat(second.mayWrite()).isTrue();
    assertThat(second.inherited).isEmpty();
  }

  @Test
  void theFirstReleasesNoteIsRead() throws IOException {
    first.step();
    first.stop();
    var note = List.of("metadata", "annotations", "ballast.dev/last-versions");
    Json older = world.stored.json().with(note, "{\"transitions\":0,\"versions\":{\"pods\":3}}");
    assertThat(new Lease(older).lastVersions()).contains(Map.of("pods", 3L));
  }

  @Test
  void aLeaderThatWakesFromAPauseMayNotWriteAndLeadsAgainOnlyInANewTerm() {
    first.step();
    world.pass(ofSeconds(10));
    assertThat(first.mayWrite()).isFalse();

    first.step();

    assertThat(first.tenures).extracting(Tenure::lasts).containsExactly(false, true);
    assertThat(first.inherited).isEmpty();
  }

  @Test
  void aLeaderWhoseLeaseIsTakenStopsAtItsNextStepAndLeavesItAlone() throws IOException {
    first.step();
    world.store(world.stored.heldBy("other", ofSeconds(15), Instant.EPOCH));
    first.step();
    first.stop();

    assertThat(first.mayWrite()).isFalse();
    assertThat(first.inOffice).isFalse();
    assertThat(world.stored.holder()).isEqualTo("other");
  }

  @Test
  void aLostReplyOrADeletedLeaseDoesNotEndTheTerm() {
    first.step();
    second.step();
    first.fault = Fault.REPLY_LOST;
    first.step();
    first.fault = Fault.NONE;
    first.step();
    world.stored = Lease.absent("ballast");
    second.step();
    first.step();

    assertThat(first.tenures).extracting(Tenure::lasts).containsExactly(true);
    assertThat(second.tenures).isEmpty();
    assertThat(world.stored.holder()).isEqualTo("first");
  }

  @Test
  void timingsThatWouldAllowTwoLeadersAreRefused() {
    assertThatThrownBy(
            () -> new ElectionOptions("ns", "a", ofSeconds(10), ofSeconds(10), ofSeconds(2)))
        .hasMessage(
            "--leader-elect-lease-duration must be longer than --leader-elect-renew-deadline");
  }
}
