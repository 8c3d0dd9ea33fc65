package dev.ballast.housekeeping.namespace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.ballast.api.Flags;
import dev.ballast.api.Result;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminationTest {
  private static final Remains STUCK = Remains.undiscovered(List.of("example.com/v1"));

  private final Contents contents = mock();
  private final Reader reader = mock();
  private final Writer writer = mock();
  private V1.Namespace namespace;
  private Instant now = Instant.EPOCH.plusSeconds(3600);

  @BeforeEach
  void deleteANamespace() {
    // The server's clock is far behind ours.
    var deleted = V1.Namespace.newBuilder();
    deleted
        .getMetadataBuilder()
        .setName("team")
        .setUid("uid")
        .setDeletionTimestamp(Timestamps.of(Instant.EPOCH));
    deleted.getSpecBuilder().addFinalizers(Termination.FINALIZER);
    namespace = deleted.build();

    when(reader.get(Kinds.NAMESPACE, Key.of("team"))).thenReturn(Optional.of(namespace));
    when(writer.updateStatus(any(), any(), any(), any())).thenAnswer(call -> call.getArgument(2));
  }

  @Test
  void anObjectAdmittedAfterTheEarlyEmptyingStillHoldsTheNamespace() {
    Termination termination = termination(Duration.ofMinutes(5));
    when(contents.delete(any())).thenReturn(Remains.NOTHING, STUCK, Remains.NOTHING);

    assertThat(look(termination)).hasSeconds(1);
    verifyNoInteractions(contents);
    assertThat(look(termination)).hasSeconds(4);
    look(termination);
    verify(writer, never()).update(any(), any(), any());

    assertThat(termination.reconcile(namespace)).isEqualTo(Result.done());
    verify(writer).update(any(), any(), eq("finalize"));
  }

  @Test
  void aLookThatBeganEarlyFinalisesNothingHoweverLongItTook() {
    Termination termination = termination(Duration.ofMinutes(5));
    when(contents.delete(any()))
        .thenAnswer(_ -> {
          now = now.plusSeconds(10);
          return Remains.NOTHING;
        });

    look(termination);
    look(termination);

    verifyNoInteractions(writer);
  }

  @ParameterizedTest
  @CsvSource({"300, 15", "2, 2", "0, 15"})
  void looksAtAStuckNamespaceSlowDownButNeverStop(int syncPeriod, int longestWait) {
    Termination termination = termination(Duration.ofSeconds(syncPeriod));
    when(contents.delete(any())).thenReturn(STUCK);

    List<Duration> waits = Stream.generate(() -> look(termination)).limit(60).toList();

    assertThat(waits)
        .allSatisfy(wait ->
            assertThat(wait).isBetween(Duration.ofMillis(500), Duration.ofSeconds(longestWait)));
    assertThat(waits.getLast()).hasSeconds(longestWait);
  }

  private Termination termination(Duration syncPeriod) {
    Flags flags = mock();
    when(flags.get(NamespaceDeletion.SYNC_PERIOD)).thenReturn(syncPeriod);
    return new Termination(contents, reader, writer, () -> now, flags);
  }

  /** Reconciles, and lets the time pass that it asks for. */
  private Duration look(Termination termination) {
    Instant due = ((Result.Again) termination.reconcile(namespace)).time();
    Duration wait = now.until(due);
    now = due;
    return wait;
  }
}
