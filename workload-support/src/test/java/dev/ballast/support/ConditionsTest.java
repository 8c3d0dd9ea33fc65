package dev.ballast.support;

import static dev.ballast.support.Conditions.FALSE;
import static dev.ballast.support.Conditions.TRUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Apps.DeploymentCondition;
import io.kubernetes.client.proto.V1Batch.JobCondition;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConditionsTest {
  private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
  private static final Instant NOW = THEN.plusSeconds(60);
  private static final DeploymentCondition MODEL = DeploymentCondition.getDefaultInstance();
  private static final List<DeploymentCondition> BEFORE =
      Conditions.of(List.of(), MODEL, THEN)
          .set("Ready", TRUE, "Fine", "old words")
          .set("Other", FALSE, "Theirs", "")
          .list();

  private final Conditions<DeploymentCondition> conditions = Conditions.of(BEFORE, MODEL, NOW);

  static List<Message> models() {
    return List.of(
        MODEL,
        JobCondition.getDefaultInstance(),
        Meta.Condition.getDefaultInstance(),
        V1.NodeCondition.getDefaultInstance(),
        V1.PodCondition.getDefaultInstance(),
        V1.NamespaceCondition.getDefaultInstance(),
        V1.PersistentVolumeClaimCondition.getDefaultInstance());
  }

  @ParameterizedTest
  @MethodSource("models")
  void anyKindsConditionCanBeSetAndRemoved(Message model) {
    Conditions<Message> any = Conditions.of(List.of(), model, NOW).set("Ready", TRUE, "Fine", "");

    assertThat(Conditions.isTrue(any.list(), "Ready")).isTrue();
    assertThat(any.reason("Ready")).isEqualTo("Fine");
    assertThat(any.remove("Ready").list()).isEmpty();
  }

  @Test
  void theSameStatusAndReasonChangeNothing() {
    assertThat(conditions.set("Ready", TRUE, "Fine", "new words").list()).isEqualTo(BEFORE);
    assertThat(conditions.describe("Ready", TRUE, "Fine", "old words").list()).isEqualTo(BEFORE);
  }

  @Test
  void theTransitionTimeMovesOnlyWithTheStatus() {
    var reworded = conditions.describe("Ready", TRUE, "Fine", "new words").list().getFirst();
    assertThat(reworded.getMessage()).isEqualTo("new words");
    assertThat(reworded.getLastUpdateTime()).isEqualTo(Timestamps.of(NOW));
    assertThat(reworded.getLastTransitionTime()).isEqualTo(Timestamps.of(THEN));

    var flipped = conditions.set("Ready", FALSE, "Fine", "").list();
    assertThat(flipped.getFirst().getLastTransitionTime()).isEqualTo(Timestamps.of(NOW));
    assertThat(flipped.getLast()).isEqualTo(BEFORE.getLast());
  }

  @Test
  void aJobsProbeTimeIsSetAndTheKubeletsTimesAreNot() {
    assertThat(fresh(JobCondition.getDefaultInstance()).hasLastProbeTime()).isTrue();
    assertThat(fresh(V1.PodCondition.getDefaultInstance()).hasLastProbeTime()).isFalse();
    assertThat(fresh(V1.NodeCondition.getDefaultInstance()).hasLastHeartbeatTime()).isFalse();
  }

  private static <C extends Message> C fresh(C model) {
    return Conditions.of(List.of(), model, NOW).set("Ready", TRUE, "", "").list().getFirst();
  }
}
