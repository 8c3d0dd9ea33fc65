package dev.ballast.runtime.cache;

import static dev.ballast.runtime.cache.Entries.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final Comparator<Entry> BY_VERSION =
      Comparator.comparing(entry -> entry.metadata().toString());

  private final Store store = new Store(() -> {});
  private final Timeline timeline = new Timeline(store);

  private void watch(Entry entry) {
    timeline.observed(entry.metadata(), () -> entry);
  }

  @Test
  void aReplyThatTheWatchHasPassedDoesNotComeBackAsAGhost() {
    watch(entry("a", "1", 5));
    timeline.observedRemoval(entry("a", "1", 6).metadata());
    timeline.written(entry("a", "1", 5));
    assertThat(store.all()).isEmpty();
  }

  @Test
  void aLateWatchDoesNotUndoOurDelete() {
    timeline.written(entry("a", "1", 5));
    timeline.deleted(entry("a", "1", 5).metadata());
    watch(entry("a", "1", 5));
    assertThat(store.all()).isEmpty();
    assertThat(timeline.isBehind()).isTrue();
    timeline.observedRemoval(entry("a", "1", 6).metadata());
    assertThat(timeline.isBehind()).isFalse();
  }

  @Test
  void aListBegunAfterAWriteWinsWhateverItsVersionsSayAndReportsWhatVanished() {
    timeline.written(entry("a", "1", 900));
    timeline.written(entry("b", "2", 901));
    List<String> vanished = new ArrayList<>();
    store.subscribe((before, after) ->
        vanished.addAll(after == null ? List.of(before.metadata().name()) : List.of()));
    timeline.listBegan();
    timeline.listed(Map.of(new Key("ns", "a"), entry("a", "1", 7)), 8);
    assertThat(store.all()).usingElementComparator(BY_VERSION).containsExactly(entry("a", "1", 7));
    assertThat(vanished).containsExactly("b");
    assertThat(timeline.isBehind()).isFalse();
  }

  @Test
  void writesAnsweredDuringAListSurviveIt() {
    watch(entry("old", "1", 3));
    timeline.listBegan();
    timeline.written(entry("new", "2", 9));
    timeline.deleted(entry("old", "1", 3).metadata());
    timeline.listed(Map.of(new Key("ns", "old"), entry("old", "1", 3)), 8);
    assertThat(store.all())
        .usingElementComparator(BY_VERSION)
        .containsExactly(entry("new", "2", 9));
  }

  @Test
  void anObjectThatLeftTheSelectorMayComeBack() {
    watch(entry("a", "1", 3));
    timeline.left(entry("a", "1", 5).metadata());
    watch(entry("a", "1", 4));
    assertThat(store.all()).isEmpty();
    timeline.observedRemoval(entry("a", "1", 5).metadata());
    watch(entry("a", "1", 6));
    assertThat(store.all()).usingElementComparator(BY_VERSION).containsExactly(entry("a", "1", 6));
  }

  @Property(tries = 300, seed = "1")
  void youReadYourWritesHoweverWatchesRepliesAndListsInterleave(@ForAll long seed) {
    var world = new World(new Random(seed));
    for (int step = 0; step < 200; step++) {
      world.step();
      world.answered.forEach(
          (key, version) -> assertThat(world.shownVersion(key)).isGreaterThanOrEqualTo(version));
    }
    world.settle();
    assertThat(world.store.all()).containsExactlyInAnyOrderElementsOf(world.server.values());
    assertThat(world.timeline.isBehind()).isFalse();
  }

  /** A server with three names, other writers, a late watch, late replies and slow lists. */
  private static final class World {
    final Store store = new Store(() -> {});
    final Timeline timeline = new Timeline(store);
    final Map<Key, Entry> server = new HashMap<>();
    final Map<Key, Long> removedAt = new HashMap<>();
    final Map<Key, Long> answered = new HashMap<>();
    final Deque<Runnable> events = new ArrayDeque<>();
    final List<Runnable> replies = new ArrayList<>();
    final Random random;
    Runnable list;
    long version;

    World(Random random) {
      this.random = random;
    }

    void step() {
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> change(true);
        case 3, 4 -> change(false);
        case 5, 6, 7 -> {
          if (list == null && !events.isEmpty()) {
            events.poll().run();
          }
        }
        case 8, 9, 10 -> {
          if (!replies.isEmpty()) {
            replies.remove(random.nextInt(replies.size())).run();
          }
        }
        default -> beginOrEndList();
      }
    }

    void change(boolean ours) {
      var key = new Key("ns", "name" + random.nextInt(3));
      Entry before = server.get(key);
      long at = ++version;
      Entry after = entry(key.name(), before == null ? "uid" + at : before.metadata().uid(), at);
      Runnable reply;
      if (before != null && random.nextInt(3) == 0) {
        server.remove(key);
        removedAt.put(key, at);
        events.add(() -> timeline.observedRemoval(after.metadata()));
        reply = () -> timeline.deleted(before.metadata());
      } else {
        server.put(key, after);
        events.add(() -> timeline.observed(after.metadata(), () -> after));
        reply = () -> timeline.written(after);
      }
      if (ours) {
        replies.add(() -> {
          reply.run();
          answered.merge(key, at, Math::max);
        });
      }
    }

    void beginOrEndList() {
      if (list != null) {
        list.run();
        list = null;
      } else if (random.nextInt(4) == 0) {
        timeline.listBegan();
        events.clear();
        Map<Key, Entry> snapshot = Map.copyOf(server);
        long at = version;
        list = () -> timeline.listed(snapshot, at);
      }
    }

    long shownVersion(Key key) {
      Entry shown = store.get(key);
      return shown == null ? removedAt.getOrDefault(key, 0L) : shown.version();
    }

    void settle() {
      if (list != null) {
        beginOrEndList();
      }
      events.forEach(Runnable::run);
      replies.forEach(Runnable::run);
    }
  }
}
