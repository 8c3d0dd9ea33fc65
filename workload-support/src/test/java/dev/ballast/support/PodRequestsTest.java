package dev.ballast.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.ballast.api.Events;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.support.PodRequests.NewPod;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PodRequestsTest {
  private static final ReplicaSet OWNER = ReplicaSet.getDefaultInstance();
  private static final V1.Pod WANTED = pod(ObjectMeta.newBuilder().setGenerateName("web-"));
  private static final V1.Pod MADE = pod(ObjectMeta.newBuilder().setName("web-2x8kq"));
  private static final List<NewPod> TWENTY = Collections.nCopies(20, new NewPod(WANTED));

  private final Writer writer = mock();
  private final Events events = mock();
  private final PodRequests requests = new PodRequests(writer);

  @Test
  void aRefusalEndsTheRunWithItsBatchAndIsReportedWithoutThePodsName() {
    when(writer.create(Kinds.WHOLE_POD, WANTED))
        .thenReturn(MADE)
        .thenThrow(new ApiException(403, "Forbidden", "pods \"web-7nd4z\" is forbidden"));

    PodOutcome outcome = requests.create(TWENTY).report(events, Kinds.REPLICA_SET, OWNER);

    assertThat(outcome.error()).isPresent();
    verify(writer, times(1 + 2)).create(any(), any());
    verify(events).normal(Kinds.REPLICA_SET, OWNER, "SuccessfulCreate", "Created pod: web-2x8kq");
    verify(events)
        .warning(
            Kinds.REPLICA_SET, OWNER, "FailedCreate", "Error creating: pods \"web-\" is forbidden");
  }

  @Test
  void aRunStopsWhenTheOwnerLacksNoMore() {
    when(writer.create(Kinds.WHOLE_POD, WANTED)).thenReturn(MADE);
    var missing = List.of(20, 19, 1, 0).iterator();

    assertThat(requests.create(TWENTY, missing::next).pods()).hasSize(1 + 2 + 1);
  }

  @Test
  void neitherAConflictNorATerminatingNamespaceIsReported() {
    when(writer.create(Kinds.WHOLE_POD, WANTED))
        .thenThrow(new ApiException(409, "Conflict", "it was created after all"))
        .thenThrow(new ApiException(403, "NamespaceTerminating", "it is going"));

    assertThat(requests.create(TWENTY).report(events, Kinds.REPLICA_SET, OWNER).error())
        .isPresent();
    assertThat(requests.create(TWENTY).report(events, Kinds.REPLICA_SET, OWNER).error()).isEmpty();
    verifyNoInteractions(events);
  }

  @Test
  void aPodForASlotIsCreatedForThatSlot() {
    when(writer.create(Kinds.WHOLE_POD, WANTED, "node-1")).thenReturn(MADE);

    assertThat(requests.create(List.of(new NewPod(WANTED, "node-1"))).pods())
        .containsExactly("web-2x8kq");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Conflict", "AlreadyExists"})
  void aWebhooksRefusalIsReportedEvenWithCode409(String reason) {
    String refusal = "admission webhook \"ipam\" denied the request: that address is taken";
    when(writer.create(Kinds.WHOLE_POD, WANTED)).thenThrow(new ApiException(409, reason, refusal));

    assertThat(requests.create(TWENTY).failure()).contains(refusal);
  }

  private static V1.Pod pod(ObjectMeta.Builder metadata) {
    return V1.Pod.newBuilder().setMetadata(metadata).build();
  }
}
