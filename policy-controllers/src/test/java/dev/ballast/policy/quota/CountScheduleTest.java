package dev.ballast.policy.quota;

import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.model;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Result;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CountScheduleTest {
  private CountSchedule schedule;
  private V1.ResourceQuota quota;

  @BeforeEach
  void start() {
    schedule = new CountSchedule(Duration.ofMinutes(5));
    quota =
        model(
            V1.ResourceQuota.class,
            "spec { hard { key: 'pods' value { string: '9' } } hard { key: 'secrets' value {"
                + " string: '9' } } }");
    assertThat(reconcile(0, 100)).containsOnly("pods", "secrets");
  }

  private static Instant at(double seconds) {
    return NOW.plusMillis(Math.round(seconds * 1000));
  }

  /** Counts if that is due, and returns the keys that were. */
  private Set<String> reconcile(double seconds, int pods, String... broken) {
    Optional<CountSchedule.Due> due = schedule.due(quota, at(seconds));
    due.ifPresent(it -> {
      var count =
          new Count(
              it.keys().contains("pods") ? Map.of("pods", Amount.of(pods)) : Map.of(),
              Stream.of(broken).collect(Collectors.toMap(key -> key, _ -> "broken")),
              Instant.MAX);
      schedule.failingFor(count, at(seconds));
      quota = QuotaStatus.with(quota, count.used());
      schedule.published(it, count, quota, at(seconds));
    });
    return due.map(CountSchedule.Due::keys).orElse(Set.of());
  }

  private void admissionCharges(double seconds, int pods) {
    quota = QuotaStatus.with(quota, Map.of("pods", Amount.of(pods)));
    assertThat(reconcile(seconds, 0)).doesNotContain("pods");
  }

  @Test
  void aSettledQuotaWaitsForTheSyncPeriod() {
    assertThat(reconcile(299, 100)).isEmpty();
    assertThat(schedule.next(at(299))).isEqualTo(Result.againAt(at(300)));
    assertThat(reconcile(300, 100)).hasSize(2);
  }

  @Test
  void aChargeIsCheckedOnlyOnceAdmissionHasBeenQuietFor35Seconds() {
    admissionCharges(10, 101);
    admissionCharges(40, 102);
    assertThat(reconcile(74, 100)).isEmpty();
    assertThat(reconcile(75, 100)).hasSize(2);
    assertThat(schedule.next(at(75))).isEqualTo(Result.againAt(at(375)));
  }

  @Test
  void aGiveBackThatMetAFreshChargeWaitsAgain() {
    admissionCharges(10, 101);
    assertThat(schedule.due(quota, at(45))).isPresent();
    admissionCharges(45.1, 102);
    assertThat(schedule.next(at(46))).isEqualTo(Result.againAt(at(80.1)));
  }

  @Test
  void aChargeThatADeletionsCountDroppedIsPutBack() {
    admissionCharges(10, 101);
    schedule.objectsChanged();
    assertThat(reconcile(11, 99)).hasSize(2);
    assertThat(reconcile(45, 100)).hasSize(2);
  }

  @Test
  void aDeletionIsNotLostToAConflictOrToACountUnderWay() {
    schedule.objectsChanged();
    assertThat(schedule.due(quota, at(5))).isPresent();
    var again = schedule.due(quota, at(5)).orElseThrow();
    schedule.objectsChanged();
    schedule.published(again, Count.NOTHING, quota, at(5));
    assertThat(reconcile(5, 98)).hasSize(2);
  }

  @Test
  void aBrokenKindIsTriedAgainAlone() {
    assertThat(reconcile(300, 100, "secrets")).hasSize(2);
    assertThat(reconcile(360, 0, "secrets")).containsOnly("secrets");
    assertThat(schedule.next(at(360))).isEqualTo(Result.againAt(at(370)));
    assertThat(reconcile(370, 0)).containsOnly("secrets");
    assertThat(reconcile(380, 0)).isEmpty();
  }

  @Property(seed = "1", tries = 20)
  void aHundredDeletionsInTenSecondsAreEachCountedPromptlyInFewWrites(@ForAll long seed) {
    start();
    var random = new Random(seed);
    List<Integer> deletions = random.ints(100, 100, 1100).boxed().toList();
    int writes = 0;
    for (int tick = 0; tick < 1200; tick++) {
      int now = tick;
      if (deletions.contains(now)) {
        schedule.objectsChanged();
      }
      writes +=
          reconcile(now / 100.0, (int) deletions.stream().filter(it -> it > now).count()).isEmpty()
              ? 0
              : 1;
      assertThat(Long.parseLong(quota.getStatus().getUsedOrThrow("pods").getString()))
          .isLessThanOrEqualTo(deletions.stream().filter(it -> it > now - 60).count());
    }
    assertThat(writes).isBetween(1, 20);
  }
}
