package dev.ballast.runtime.write;

import static dev.ballast.api.client.Pace.WHEN_THERE_IS_ROOM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacerTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();
  private static final Key A = Key.of("a");

  private long now;
  private final StatusRateLimiter room = new StatusRateLimiter(0);
  private final List<Key> called = new ArrayList<>();
  private final Pacer pacer = new Pacer(room, () -> now, called::add);

  @ParameterizedTest
  @CsvSource({"URGENT,0", "NOW,0", "WITHIN_A_SECOND,700", "SOON,4500"})
  void eachPaceHasItsBound(Pace pace, long millis) {
    Duration wait = pacer.waitFor(A, pace);
    assertThat(wait).hasMillis(millis);
    now += wait.toNanos();
    assertThat(pacer.waitFor(A, pace)).isZero();
  }

  @Test
  void furtherChangesDoNotPostponeAWrite() {
    pacer.waitFor(A, Pace.SOON);
    now += 4 * SECOND;
    assertThat(pacer.waitFor(A, Pace.SOON)).hasMillis(500);
    pacer.settled(A);
    assertThat(pacer.waitFor(A, Pace.SOON)).hasMillis(4500);
  }

  @Test
  void statusesThatComeRightByThemselvesHoldNobodyUp() {
    List<Key> keys = IntStream.range(0, 100).mapToObj(n -> Key.of("" + n)).toList();
    keys.forEach(key -> pacer.waitFor(key, WHEN_THERE_IS_ROOM));
    now += 5 * SECOND;
    keys.forEach(key -> pacer.waitFor(key, WHEN_THERE_IS_ROOM));
    keys.subList(0, 99).forEach(pacer::settled);
    room.callNext();
    assertThat(called).containsExactly(keys.getLast());
    assertThat(pacer.waitFor(keys.getLast(), WHEN_THERE_IS_ROOM)).isZero();
  }

  @Property(tries = 10, seed = "1")
  void idleWritesKeepTheirRatesHoweverManyObjectsChurnAndNoneStarves(
      @ForAll @IntRange(min = 1, max = 200) int objects, @ForAll long seed) {
    var random = new Random(seed);
    var line = new StatusRateLimiter(0);
    var subject = new Pacer(line, () -> now, _ -> {});
    List<Long> writes = new ArrayList<>();
    Map<Key, Long> lastWrite = new HashMap<>();
    for (long tick = 0; tick < 10 * (60 + 2L * objects); tick++) {
      now = tick * StatusRateLimiter.SPACING.toNanos() / 10;
      if (tick % 10 == 0) {
        line.callNext();
      }
      for (int n = 0; n < objects; n++) {
        Key key = Key.of("" + n);
        if (random.nextInt(4) == 0 && subject.waitFor(key, WHEN_THERE_IS_ROOM).isZero()) {
          Long previous = lastWrite.put(key, now);
          assertThat(previous == null || now - previous >= 5 * SECOND).isTrue();
          writes.add(now);
          subject.settled(key);
        }
      }
    }
    assertThat(lastWrite).hasSize(objects);
    for (int n = 5; n < writes.size(); n++) {
      assertThat(writes.get(n) - writes.get(n - 5)).isGreaterThan(SECOND);
    }
  }
}
