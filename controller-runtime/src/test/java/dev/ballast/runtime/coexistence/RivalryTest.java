package dev.ballast.runtime.coexistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.runtime.election.Lease;
import dev.ballast.runtime.election.ObservedLease;
import dev.ballast.runtime.wire.Payload.ManagedFields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RivalryTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private final Rivalry rivalry = new Rivalry(START, 0);

  @ParameterizedTest
  @CsvSource({
    "kube-controller-manager, status, 5, true",
    "kube-controller-manager, status, 0, false",
    "kube-controller-manager, status, -3600, false",
    "kube-controller-manager, status, 3600, false",
    "kube-controller-manager, scale, 5, false",
    "kube-controller-manager, '', 5, false",
    "kube-apiserver, status, 5, false",
    "ballast, status, 5, false"
  })
  void onlyAFreshStatusWriteByTheStockManagerIsASign(
      String manager, String subresource, int second, boolean begins) {
    var entry = new ManagedFields(manager, subresource, START.plusSeconds(second));

    assertThat(rivalry.begins(List.of(entry), "status", at(5))).isEqualTo(begins);
  }

  @Test
  void silenceAloneNeverEndsIt() {
    stockWrites(5);

    assertThat(endsWith("a", 6)).isFalse();
    assertThat(endsWith("a", 3600)).isFalse();
  }

  @Test
  void itEndsOnceTheLeaseHasChangedHandsAndAMinuteHasPassed() {
    stockWrites(5);
    endsWith("a", 6);

    assertThat(endsWith("b", 64)).isFalse();
    assertThat(endsWith("b", 65)).isTrue();
    assertThat(stockWrites(70)).isTrue();
  }

  @Test
  void aLapsedOrReleasedLeaseServesAsWell() {
    stockWrites(5);
    ObservedLease abandoned = ObservedLease.first(heldBy("a"), at(6));
    rivalry.ends(abandoned, at(6));
    assertThat(rivalry.ends(abandoned.then(heldBy("a"), at(65)), at(65))).isTrue();

    stockWrites(70);
    assertThat(endsWith("", 130)).isTrue();
  }

  @Test
  void aNewHolderThatWritesTooIsTheNextSuspect() {
    stockWrites(5);
    endsWith("a", 6);
    stockWrites(30);
    endsWith("a", 29);
    endsWith("b", 31);

    assertThat(endsWith("b", 500)).isFalse();
  }

  @Test
  void theSameEntrySeenAgainIsNoNewWrite() {
    stockWrites(5);
    rivalry.begins(
        List.of(new ManagedFields(Rivalry.STOCK_MANAGER, "status", START.plusSeconds(5))),
        "status",
        at(60));

    assertThat(endsWith("", 65)).isTrue();
  }

  private boolean stockWrites(int second) {
    return rivalry.begins(
        List.of(new ManagedFields(Rivalry.STOCK_MANAGER, "status", START.plusSeconds(second))),
        "status",
        at(second));
  }

  private boolean endsWith(String holder, int second) {
    return rivalry.ends(ObservedLease.first(heldBy(holder), at(second)), at(second));
  }

  private static Lease heldBy(String holder) {
    return new Lease(
        Json.of(
            Map.of(
                "metadata",
                Map.of("resourceVersion", "1"),
                "spec",
                Map.of("holderIdentity", holder, "leaseDurationSeconds", 15))));
  }

  private static long at(int second) {
    return Duration.ofSeconds(second).toNanos();
  }
}
