package dev.ballast.replicaset;

import static dev.ballast.replicaset.Samples.NOW;
import static dev.ballast.replicaset.Samples.read;
import static dev.ballast.replicaset.Samples.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Pace;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetStatusTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a step up,                         5,  3,  5, true,  SOON",
    "a step down,                       5,  8,  5, true,  SOON",
    "a step that others wait on,        5,  3,  5, false, NOW",
    "a pod that we did not delete,      5,  5,  4, true,  NOW",
    "the new set's last step,           10, 8, 10, true,  NOW",
    "the old set's last step,           0,  3,  0, true,  NOW",
  })
  void aStatusWaitsOnlyInMidRolloutUnderAnOwnerThatSeesThePods(
      String what, int replicas, int before, int after, boolean ownerSeesPods, Pace pace) {
    ReplicaSet.Builder model = set(replicas, before);
    model.getMetadataBuilder().putAnnotations("deployment.kubernetes.io/desired-replicas", "10");
    PodSet set = read(model);
    SetStatus next =
        set.status().next(new SetStatus.Counts(after, after, after, after), 0, 2, Optional.empty());

    assertThat(next.pace(set, ownerSeesPods)).as(what).isEqualTo(pace);
  }

  @ParameterizedTest
  @CsvSource({"5, 2, 3, false", "4, 2, 8, false", "4, 2, 3, true", "5, 3, 3, true"})
  void aSetThatShrankWhileItLackedPodsIsAwaitedByItsOwner(
      int active, int nextGeneration, int nextSize, boolean awaited) {
    var next = new StatusPublisher.Seen(nextGeneration, nextSize, active);

    assertThat(new StatusPublisher.Seen(1, 5, active).mayBeCutShortBy(next)).isEqualTo(awaited);
  }

  @Test
  void aFailureNeverWaits() {
    PodSet set = read(set(5, 3));
    var failure = Optional.of(new ReplicaFailure("FailedCreate", "no"));

    assertThat(set.status().next(set.status().counts(), 0, 1, failure).pace(set, true))
        .isEqualTo(Pace.NOW);
  }

  @Test
  void terminatingPodsAloneChangeTheStatusOnlyWhereTheServerKeepsTheirCount() {
    SetStatus dropped = read(set(3, 3)).status();
    ReplicaSet.Builder newer = set(3, 3);
    newer.getStatusBuilder().setTerminatingReplicas(0);
    SetStatus kept = read(newer).status();

    assertThat(dropped.next(dropped.counts(), 2, 1, Optional.empty())).isEqualTo(dropped);
    assertThat(kept.next(kept.counts(), 2, 1, Optional.empty()).terminating()).hasValue(2);
  }

  @Test
  void anotherControllersConditionSurvives() {
    ReplicaSet.Builder model = set(3, 3);
    model.getStatusBuilder().addConditionsBuilder().setType("Theirs").setStatus("True");

    assertThat(
            new ReplicaSets()
                .withStatus(model.build(), read(set(3, 2)).status(), NOW)
                .getStatus()
                .getConditionsList())
        .isEqualTo(model.getStatus().getConditionsList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pods \"web-x7k2p\" is forbidden: no quota  | pods \"web-bcdfg\" is forbidden: no quota  |"
            + " true",
        "pod web-x7k2p lacks a label                | pod web-qrstv lacks a label                |"
            + " true",
        "read tcp 127.0.0.1:40112: reset after 30ms | read tcp 127.0.0.1:51877: reset after 41ms |"
            + " true",
        "denied, request 9f3c1a7e-77b0              | denied, request c04d22b1-1e9a              |"
            + " true",
        "failed calling webhook \"one1.example\"    | failed calling webhook \"one2.example\"    |"
            + " false",
        "pods \"web-x7k2p\" is forbidden: no quota  | pods \"web-x7k2p\" is forbidden: no account |"
            + " false",
      })
  void aFailureChangesWithItsCauseAndNotWithTheAttempt(String first, String second, boolean same) {
    ReplicaSet.Builder model = set(3, 0);
    model
        .getStatusBuilder()
        .addConditionsBuilder()
        .setType("ReplicaFailure")
        .setStatus("True")
        .setReason("FailedCreate")
        .setMessage(first);
    PodSet set = read(model);

    assertThat(ReplicaFailure.after(set, "FailedCreate", second).message().equals(first))
        .isEqualTo(same);
  }
}
