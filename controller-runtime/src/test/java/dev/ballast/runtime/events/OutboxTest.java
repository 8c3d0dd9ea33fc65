package dev.ballast.runtime.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutboxTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final Outbox outbox = new Outbox();

  private static Note note(String name, boolean warning) {
    return new Note(Kinds.DEPLOYMENT.type(), new Key("ns", name), name, warning, "Reason");
  }

  private List<String> take(long now) {
    return outbox.take(now, false).stream().map(Outbox.Letter::message).toList();
  }

  @Test
  void stepsThatComeTogetherAreOneEventThatKeepsEachOnesWords() {
    outbox.add(note("web", false), "up to 3", 0);
    outbox.add(note("web", false), "down to 8", SECOND);
    assertThat(take(SECOND)).isEmpty();
    assertThat(take(SECOND + Outbox.LULL.toNanos())).containsExactly("up to 3; down to 8");
  }

  @Test
  void aSteadyStreamIsSentAllTheSame() {
    long limit = Outbox.LONGEST_WAIT.toSeconds();
    IntStream.rangeClosed(0, (int) limit)
        .forEach(n -> outbox.add(note("web", false), "step " + n, n * SECOND));
    assertThat(take(limit * SECOND))
        .singleElement()
        .asString()
        .startsWith("step 0; step 1")
        .endsWith("step " + limit);
  }

  @Test
  void inAStormAnObjectsSlowerStepsAreJoinedTooAndAllIsSentOnceItEnds() {
    for (int second = 0; second < 6; second++) {
      for (int object = second % 3; object < 300; object += 3) {
        outbox.add(note("app-" + object, false), "step " + second / 3, second * SECOND);
      }
      assertThat(take(second * SECOND)).isEmpty();
    }

    assertThat(take(5 * SECOND + Outbox.LULL.toNanos()))
        .hasSize(300)
        .containsOnly("step 0; step 1");
  }

  @ParameterizedTest(name = "beside {0} busy objects, after {1} s")
  @CsvSource({"1, 3", "100, 8", "5000, 15"})
  void othersEventsHoldBackALoneOneOnlyForAWhileAndAWarningNever(int others, int seconds) {
    outbox.add(note("lone", false), "lone", 0);
    for (int second = 0; second <= seconds; second++) {
      long now = second * SECOND;
      IntStream.range(0, others).forEach(n -> outbox.add(note("app-" + n, false), "step", now));
      outbox.add(note("lone", true), "warning", now);

      List<String> sent = take(now);

      assertThat(sent).contains("warning");
      assertThat(sent.contains("lone")).isEqualTo(second == seconds);
    }
  }

  @Test
  void stepsTooLongForOneEventAreSplitWholeAndInOrder() {
    List<String> steps =
        IntStream.range(0, 40).mapToObj(n -> "step " + n + "x".repeat(90)).toList();

    steps.forEach(step -> outbox.add(note("web", false), step, 0));

    assertThat(take(Outbox.LULL.toNanos()))
        .hasSizeGreaterThan(1)
        .flatMap(message -> List.of(message.split("; ", -1)))
        .isEqualTo(steps);
  }

  @Test
  void aWarningIsDueAtOnceAndOnlyOnce() {
    outbox.add(note("web", true), "quota", 0);
    outbox.add(note("web", true), "quota", 0);
    outbox.add(note("web", true), "webhook", 0);
    assertThat(take(0)).containsExactly("quota", "webhook");
  }

  @Test
  void aFloodIsBounded() {
    IntStream.range(0, 1000).forEach(n -> outbox.add(note("web", false), n + "x".repeat(5000), 0));
    assertThat(outbox.take(0, true))
        .hasSize(Outbox.MOST_MESSAGES_PER_NOTE)
        .allMatch(letter -> letter.message().length() <= Outbox.MESSAGE_LIMIT);
    assertThat(
            IntStream.range(0, 2 * Outbox.MOST_NOTES)
                .filter(n -> outbox.add(note("" + n, false), "m", 0)))
        .hasSize(Outbox.MOST_NOTES);
  }
}
