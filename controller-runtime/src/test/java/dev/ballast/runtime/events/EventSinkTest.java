package dev.ballast.runtime.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.atLeastOnce;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.runtime.events.Outbox.Letter;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;

class EventSinkTest {
  private final Writer writer = mock(Writer.class);
  private Instant now = Instant.EPOCH;
  private final EventSink sink = new EventSink(writer, "test", () -> now);

  /** Delivers one event every 15 s, and returns the counts that were written after the first. */
  private List<Integer> countsWritten(boolean warning, int times) {
    var note = new Note(Kinds.POD.type(), new Key("team", "web"), "uid", warning, "Odd");
    for (int i = 0; i < times; i++) {
      assertThat(sink.deliver(new Letter(note, "it is odd"))).isTrue();
      now = now.plusSeconds(15);
    }
    var patches = ArgumentCaptor.forClass(Patch.class);
    verify(writer, atLeastOnce()).patch(any(), any(), patches.capture());
    return patches.getAllValues().stream().map(it -> it.body().at("count").integer(0)).toList();
  }

  @Test
  void aRepeatedWarningIsWrittenWhenItsCountDoublesOrAfterFiveMinutes() {
    assertThat(countsWritten(true, 110)).containsExactly(2, 4, 8, 16, 32, 52, 64, 84, 104);
  }

  @Test
  void eachRepeatOfANormalEventIsWritten() {
    assertThat(countsWritten(false, 5)).containsExactly(2, 3, 4, 5);
  }

  @Test
  void aWarningWithANewCauseIsNotHeldBackBehindARepeatedOne() {
    countsWritten(true, 110);
    clearInvocations(writer);
    var note = new Note(Kinds.POD.type(), new Key("team", "web"), "uid", true, "Odd");

    sink.deliver(new Letter(note, "it is odd in another way"));

    verify(writer).create(any(), any());
  }
}
