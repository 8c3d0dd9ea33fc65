package dev.ballast.apps.statefulset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import com.google.protobuf.ByteString;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Memory;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.ControllerRevisions;
import dev.ballast.support.History;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;

class StatefulSetReconcilerTest {
  private final StatefulPods pods = mock();
  private final Writer writer = mock();
  private final StatefulSet set = Samples.set("2").object();

  @BeforeEach
  void refuseLabels() {
    doThrow(new ApiException(403, "Forbidden", "labels are fixed")).when(pods).relabel(any());
  }

  @Test
  void aLabelThatCannotBePutBackHoldsNoMissingPod() {
    reconcile("0a");

    verify(pods).create(any(), any(), eq(List.of(1)));
  }

  @Test
  void aLabelThatCannotBePutBackHoldsNoStatus() {
    assertThatThrownBy(() -> reconcile("0a", "1a")).hasMessage("labels are fixed");

    ArgumentCaptor<StatefulSet> written = ArgumentCaptor.captor();
    verify(writer).updateStatus(any(), any(), written.capture(), any());
    assertThat(written.getValue().getStatus().getReadyReplicas()).isEqualTo(2);
  }

  private void reconcile(String... owned) {
    var revision =
        new Revision(
            Metadata.of(ObjectMeta.newBuilder().setName("a").build()), 1, ByteString.EMPTY);
    ControllerRevisions<StatefulSet> revisions = mock();
    when(revisions.sync(any(), any())).thenReturn(new History(revision, List.of(), List.of(), 0));
    Members members = mock();
    when(members.ownedBy(any()))
        .thenReturn(Stream.of(owned).map(it -> Samples.pod(it, Instant.EPOCH)).toList());
    Memory<FailedPods> memory = mock();
    when(memory.of(any())).thenReturn(new FailedPods(Duration.ofMinutes(5)));
    Flags defaults =
        new Flags() {
          @Override
          public <T> T get(Flag<T> flag) {
            return flag.parser().apply(flag.fallback());
          }
        };
    new StatefulSetReconciler(
            revisions,
            members,
            pods,
            mock(),
            memory,
            mock(),
            writer,
            mock(),
            mock(),
            defaults,
            () -> Samples.NOW)
        .reconcile(set);
  }
}
