package dev.ballast.runtime.queue;

import static dev.ballast.runtime.queue.KeyQueue.Cause.CHANGE;
import static dev.ballast.runtime.queue.KeyQueue.Cause.NEW_SPEC;
import static dev.ballast.runtime.queue.KeyQueue.Cause.SCAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyQueueTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();
  private static final Key A = new Key("ns", "a");

  private final KeyQueue queue = new KeyQueue(2, false);

  private List<String> drain(long now) {
    List<String> order = new ArrayList<>();
    for (var turn = queue.take(now); turn != null; turn = queue.take(now)) {
      order.add(turn.key().toString());
      queue.done(turn.key(), now);
    }
    return order;
  }

  private void failFor(Duration wait) {
    queue.add(A, CHANGE, 0);
    queue.failed(queue.take(0).key(), wait, Duration.ZERO, 0);
  }

  @Test
  void changesDuringAReconcileCauseExactlyOneMore() {
    queue.add(A, CHANGE, 0);
    assertThat(queue.take(0).key()).isEqualTo(A);
    queue.add(A, CHANGE, 0);
    queue.add(A, CHANGE, 0);
    assertThat(queue.take(0)).isNull();
    queue.done(A, 0);
    assertThat(drain(0)).containsExactly("ns/a");
  }

  @Test
  void changesGoAheadOfTheScanAndNamespacesTakeTurns() {
    queue.add(new Key("old", "1"), SCAN, 0);
    List.of("1", "2", "3").forEach(name -> queue.add(new Key("busy", name), CHANGE, 0));
    queue.add(new Key("calm", "1"), NEW_SPEC, 0);
    assertThat(drain(0)).containsExactly("busy/1", "calm/1", "busy/2", "busy/3", "old/1");
  }

  @Test
  void aFloodOfChangesDoesNotStarveTheScan() {
    queue.add(new Key("old", "1"), SCAN, 0);
    for (int n = 0; n < 100; n++) {
      queue.add(new Key("busy", "" + n), CHANGE, 0);
    }
    assertThat(drain(0).indexOf("old/1")).isEqualTo(7);
  }

  @Test
  void aFailedKeyWaitsOutItsBackOff() {
    failFor(Duration.ofSeconds(60));
    assertThat(queue.nextChange()).isEqualTo(60 * SECOND);
    assertThat(drain(59 * SECOND)).isEmpty();
    assertThat(drain(60 * SECOND)).containsExactly("ns/a");
  }

  @Test
  void aNewSpecSkipsTheBackOff() {
    failFor(Duration.ofSeconds(60));
    queue.add(A, NEW_SPEC, 0);
    assertThat(drain(0)).containsExactly("ns/a");
    assertThat(drain(60 * SECOND)).isEmpty();
  }

  @Test
  void anyOtherChangeShortensTheBackOffToASecond() {
    failFor(Duration.ofSeconds(60));
    queue.add(A, CHANGE, 0);
    assertThat(drain(0)).isEmpty();
    assertThat(drain(SECOND)).containsExactly("ns/a");
  }

  @Test
  void foldedChangesCostOneReconcile() {
    queue.fold(A, Duration.ofSeconds(2), 0);
    queue.fold(A, Duration.ofSeconds(2), SECOND);
    assertThat(drain(2 * SECOND)).containsExactly("ns/a");
    assertThat(drain(9 * SECOND)).isEmpty();
  }

  @Test
  void hangingReconcilesHoldNoCapacityThatOthersNeed() {
    List.of("1", "2", "3").forEach(name -> queue.add(new Key("hung", name), CHANGE, 0));
    queue.take(0);
    queue.take(0);
    assertThat(queue.take(0)).isNull();
    queue.add(A, CHANGE, 0);
    assertThat(drain(0)).containsExactly("ns/a");
    assertThat(drain(Workers.STALLED.toNanos())).containsExactly("hung/3");
  }

  @Property(tries = 200, seed = "1")
  void noKeyRunsTwiceAtOnceAndNoChangeIsLost(@ForAll long seed) {
    var random = new Random(seed);
    var subject = new KeyQueue(3, false);
    Set<Key> unseen = new HashSet<>();
    List<Key> running = new ArrayList<>();
    long now = 0;
    for (int step = 0;
        step < 300
            || !running.isEmpty()
            || subject.nextChange() < Long.MAX_VALUE
            || subject.depth() > 0;
        step++) {
      now += random.nextLong(SECOND / 5);
      boolean lively = step < 300;
      if (lively) {
        var key = new Key("ns" + random.nextInt(3), "" + random.nextInt(3));
        unseen.add(key);
        if (random.nextBoolean()) {
          subject.add(key, List.of(SCAN, CHANGE, NEW_SPEC).get(random.nextInt(3)), now);
        } else {
          subject.addAt(key, now + random.nextLong(SECOND));
        }
      }
      var turn = subject.take(now);
      if (turn != null) {
        assertThat(running).doesNotContain(turn.key());
        running.add(turn.key());
        unseen.remove(turn.key());
      }
      if (!running.isEmpty() && random.nextBoolean()) {
        Key ended = running.remove(random.nextInt(running.size()));
        if (lively && random.nextBoolean()) {
          unseen.add(ended);
          subject.failed(ended, Duration.ofSeconds(3), Duration.ZERO, now);
        } else {
          subject.done(ended, now);
        }
      }
    }
    assertThat(unseen).isEmpty();
  }

  @Test
  void aFoldedChangeDoesNotEndABackOff() {
    failFor(Duration.ofSeconds(60));
    queue.fold(A, Duration.ofMillis(10), 0);

    assertThat(drain(SECOND / 2)).isEmpty();
    assertThat(drain(SECOND)).containsExactly("ns/a");
  }

  @Test
  void nothingRunsAKeyBeforeTheTimeThatTheServerAskedFor() {
    queue.add(A, CHANGE, 0);
    queue.failed(queue.take(0).key(), Duration.ofMillis(20), Duration.ofSeconds(30), 0);
    queue.add(A, CHANGE, 0);
    queue.add(A, NEW_SPEC, 0);
    queue.addAt(A, SECOND);

    assertThat(drain(29 * SECOND)).isEmpty();
    assertThat(drain(30 * SECOND)).containsExactly("ns/a");
  }

  @Test
  void anExplicitWorkerFlagIsAHardLimitHoweverLongReconcilesHang() {
    var strict = new KeyQueue(2, true);
    List.of("a", "b", "c").forEach(namespace -> strict.add(new Key(namespace, "x"), CHANGE, 0));
    Key first = strict.take(0).key();
    strict.take(0);

    assertThat(strict.take(60 * SECOND)).isNull();
    strict.done(first, 60 * SECOND);
    assertThat(strict.take(60 * SECOND)).isNotNull();
  }
}
