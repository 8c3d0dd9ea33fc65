package dev.ballast.housekeeping.pods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.ballast.api.Flags;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodSweepTest {
  private final Cache<Pod> pods = mock();
  private final Reader reader = mock();
  private final Writer writer = mock();
  private final List<String> writes = new CopyOnWriteArrayList<>();
  private Instant now = Instant.EPOCH;

  private static Pod pod(String name, int created, Pod.Phase phase, String node, boolean deleting) {
    var metadata =
        new Metadata(
            new Key("team", name),
            name,
            "1",
            1,
            Map.of(),
            List.of(),
            List.of(),
            Instant.ofEpochSecond(created),
            deleting ? Instant.EPOCH : null);
    var trouble = name.equals("evicted") ? new Pod.Trouble("Evicted", "") : null;
    return new Pod(
        metadata,
        node,
        phase,
        null,
        false,
        null,
        0,
        0,
        0,
        new Pod.Requests(Map.of(), List.of()),
        trouble,
        null);
  }

  private PodSweep sweepOver(Pod... all) {
    Caches caches = mock();
    doReturn(mock(Cache.class)).when(caches).of(PodSweep.NODES);
    doReturn(pods).when(caches).of(Kinds.POD);
    when(pods.all()).thenReturn(List.of(all));
    Flags flags = mock();
    when(flags.get(PodCollection.THRESHOLD)).thenReturn(2);
    doAnswer(
            call -> {
              writes.add(call.<Patch>getArgument(2).body().toString());
              return all[0];
            })
        .when(writer)
        .patch(any(), any(), any());
    doAnswer(call -> writes.add("delete " + call.<Metadata>getArgument(1).name()))
        .when(writer)
        .delete(any(), any(), any());
    return new PodSweep(caches, reader, writer, () -> now, flags);
  }

  private void sweepAt(PodSweep sweep, int... seconds) {
    for (int second : seconds) {
      now = Instant.ofEpochSecond(second);
      sweep.reconcile(Key.of("sweep"));
    }
  }

  @ParameterizedTest
  @CsvSource({"0,''", "-1,''", "3,''", "2,evicted", "1,evicted old"})
  void theSurplusIsTheEvictedAndThenTheOldest(int threshold, String expected) {
    List<Pod> all =
        List.of(
            pod("running", 0, Pod.Phase.RUNNING, "n", false),
            pod("new", 2, Pod.Phase.FAILED, "n", false),
            pod("old", 1, Pod.Phase.SUCCEEDED, "n", false),
            pod("evicted", 3, Pod.Phase.FAILED, "n", false));
    assertThat(
            Doomed.surplus(all, threshold).stream()
                .map(it -> it.pod().metadata().name())
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void aPodGoesOnceItsNodeHasBeenAbsentForFortySeconds() {
    PodSweep sweep = sweepOver(pod("homeless", 0, Pod.Phase.RUNNING, "lost", false));
    sweepAt(sweep, 0, 20, 39);
    assertThat(writes).isEmpty();
    sweepAt(sweep, 40);
    assertThat(writes).hasSize(2).endsWith("delete homeless");
    assertThat(writes.getFirst()).contains("Failed", "DisruptionTarget", "DeletionByPodGC");
  }

  @Test
  void aPodThatChangedUnderItsDeleteGoesAtTheNextSweep() {
    PodSweep sweep = sweepOver(pod("unscheduled", 0, Pod.Phase.FAILED, "", true));
    doThrow(new ApiException(409, "Conflict", "it has changed"))
        .doReturn(true)
        .when(writer)
        .delete(any(), any(), any());

    sweepAt(sweep, 0, 20, 40);

    verify(writer, times(2))
        .delete(any(), any(), eq(Deletion.BACKGROUND.immediately().ifUnchanged()));
  }

  @Test
  void aNodeThatOnlyTheCacheLacksOrThatCannotBeReadKeepsItsPods() {
    PodSweep sweep = sweepOver(pod("pod", 0, Pod.Phase.RUNNING, "node", true));
    doReturn(Optional.of(V1.Node.getDefaultInstance())).when(reader).get(any(), any());
    sweepAt(sweep, 0, 60);
    doThrow(new ApiException(503, "", "down")).when(reader).get(any(), any());
    sweepAt(sweep, 80);
    assertThat(writes).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "False,true,true,2",
    "Unknown,true,true,2",
    "True,true,true,0",
    "False,false,true,0",
    "False,true,false,0"
  })
  void onlyATerminatingPodOnANodeThatIsNotReadyAndOutOfServiceGoes(
      String ready, boolean tainted, boolean deleting, int expected) {
    var node = V1.Node.newBuilder();
    node.getStatusBuilder().addConditionsBuilder().setType("Ready").setStatus(ready);
    node.getSpecBuilder()
        .addTaintsBuilder()
        .setKey(tainted ? "node.kubernetes.io/out-of-service" : "other");
    doReturn(Optional.of(node.build())).when(reader).get(any(), any());
    sweepAt(sweepOver(pod("pod", 0, Pod.Phase.RUNNING, "node", deleting)), 0);
    assertThat(writes).hasSize(expected);
  }
}
