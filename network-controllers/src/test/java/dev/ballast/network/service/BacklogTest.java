package dev.ballast.network.service;

import static dev.ballast.network.Samples.pod;
import static dev.ballast.network.Samples.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Metadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogTest {
  private final Metadata service =
      service("", "metadata {creationTimestamp {seconds: 5}}").metadata();
  private final Backlog backlog = new Backlog(service);
  private final List<Batch> synced = new ArrayList<>();
  private Instant now = Instant.ofEpochSecond(1000);

  private Result drain(int ready) {
    backlog.sees(service);
    return backlog.drain(
        () -> now,
        batch -> {
          synced.add(batch);
          return OptionalInt.of(ready);
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0    | false | 0
          200  | false | 200
          5000 | false | 500
          5000 | true  | 0
          """)
  void anAdditionAfterAWriteWaitsByTheReadyEndpointsAndARemovalNever(
      int ready, boolean removal, int waitMillis) {
    drain(ready);
    backlog.add("a", removal, null);

    assertThat(drain(ready))
        .isEqualTo(waitMillis == 0 ? Result.done() : Result.againAt(now.plusMillis(waitMillis)));
    assertThat(synced).hasSize(waitMillis == 0 ? 2 : 1);
  }

  @Test
  void aRemovalTakesTheWaitingAdditionsAlongUnderTheEarliestTrigger() {
    drain(500);
    backlog.add("a", false, Instant.ofEpochSecond(9));
    drain(500);
    backlog.add("b", true, Instant.ofEpochSecond(10));
    drain(500);

    assertThat(synced)
        .containsExactly(
            new Batch(true, Set.of(), service.created()),
            new Batch(false, Set.of("a", "b"), Instant.ofEpochSecond(9)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -3600})
  void aChangeAfterAQuietSpellOrAClockSetBackDoesNotWait(int seconds) {
    drain(500);
    now = now.plusSeconds(seconds);
    backlog.add("a", false, null);

    assertThat(drain(500)).isEqualTo(Result.done());
  }

  @Test
  void afterAFailureEveryPodIsLookedAtWithTheSameTrigger() {
    drain(0);
    backlog.add("a", false, Instant.ofEpochSecond(9));
    assertThatThrownBy(() ->
            backlog.drain(
                () -> now,
                _ -> {
                  throw new ApiException(500, "", "down");
                }))
        .hasMessage("down");

    drain(0);

    assertThat(synced.getLast()).isEqualTo(new Batch(true, Set.of(), Instant.ofEpochSecond(9)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | false | ''                                         | true
          false | true  | ''                                         | false
          true  | true  | ''                                         | false
          true  | true  | metadata {deletionTimestamp {seconds: 1}}  | true
          false | false | status {phase: "Failed"}                   | true
          true  | true  | metadata {labels {key: "app" value: "x"}}  | true
          """)
  void whateverCouldTakeTrafficFromAPodIsARemoval(
      boolean wasReady, boolean ready, String change, boolean removal) {
    assertThat(pod(1, wasReady, 0, "").mayStopServingAs(pod(1, ready, 0, change)))
        .isEqualTo(removal);
  }
}
