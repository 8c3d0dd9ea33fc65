package dev.ballast.disruption;

import static dev.ballast.disruption.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudget;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/**
 * Interleaves the steps of the eviction API, of two watches that lag independently, and of
 * reconciles whose writes are deferred or arrive late. Replacements reuse names, as a StatefulSet's
 * do.
 */
class EvictionRaceTest {
  private static final List<String> RULES =
      List.of("max 1", "max 2", "max 30%", "min 2", "min 50%");

  @Property(seed = "1", tries = 500)
  void evictionsNeverTakeHealthyPodsBelowTheBudget(
      @ForAll long seed, @ForAll @IntRange(min = 3, max = 8) int size) {
    var random = new Random(seed);
    var world = new World(RULES.get(random.nextInt(RULES.size())), size);
    boolean stalled = false;
    for (int step = 0; step < 1500; step++) {
      stalled ^= random.nextInt(stalled ? 150 : 50) == 0;
      String name = "set-" + random.nextInt(size);
      switch (random.nextInt(10)) {
        case 0, 1 -> world.grantEviction(name);
        case 2 -> world.deleteEvicted();
        case 3, 4 -> world.replace(name);
        case 5 -> {
          if (!stalled) {
            world.deliverPods();
          }
        }
        case 6 -> world.deliverBudget();
        case 7 -> world.reconcile(random.nextInt(3) == 0);
        case 8 -> world.landWrite();
        default -> world.now = world.now.plusMillis(random.nextInt(2000));
      }
      assertThat(world.healthy()).isGreaterThanOrEqualTo(world.needed);
    }
    assertThat(world.evictions).as("the budget opened at all").isPositive();
  }

  private static final class World {
    final Map<String, Pod> pods = new TreeMap<>();
    final List<String> granted = new ArrayList<>();
    final Deque<List<Pod>> podWatch = new ArrayDeque<>();
    final int size;
    final int needed;
    PodDisruptionBudget stored;
    PodDisruptionBudget cachedBudget;
    List<Pod> cachedPods;
    PodDisruptionBudget inFlight;
    Evicted evicted = Evicted.NONE;
    Instant now = NOW;
    int version;
    int evictions;

    World(String rule, int size) {
      this.size = size;
      cachedPods = Samples.ready("set", size);
      cachedPods.forEach(pod -> pods.put(pod.metadata().name(), pod));
      store(Samples.budget(rule));
      cachedBudget = stored;
      needed = Rule.of(stored.getSpec()).desiredHealthy(size);
    }

    int healthy() {
      return (int) pods.values().stream().filter(Pod::ready).count();
    }

    void grantEviction(String name) {
      int allowed = stored.getStatus().getDisruptionsAllowed();
      if (allowed > 0
          && pods.containsKey(name)
          && pods.get(name).ready()
          && !granted.contains(name)) {
        var next = stored.toBuilder();
        next.getStatusBuilder()
            .setDisruptionsAllowed(allowed - 1)
            .putDisruptedPods(name, Timestamps.of(now));
        store(next);
        granted.add(name);
        evictions++;
      }
    }

    void deleteEvicted() {
      if (!granted.isEmpty()) {
        pods.remove(granted.removeFirst());
        podWatch.add(List.copyOf(pods.values()));
      }
    }

    /** Creates the pod if it is gone, and makes it ready if it is a second old. */
    void replace(String name) {
      Pod old = pods.get(name);
      if (old == null || (!old.ready() && now.isAfter(old.metadata().created().plusSeconds(1)))) {
        Instant created =
            old == null ? Timestamps.read(Timestamps.of(now)) : old.metadata().created();
        pods.put(name, Samples.pod(name, "set", old != null, created, null));
        podWatch.add(List.copyOf(pods.values()));
      }
    }

    void deliverPods() {
      cachedPods = podWatch.isEmpty() ? cachedPods : podWatch.remove();
    }

    void deliverBudget() {
      cachedBudget = stored;
    }

    void reconcile(boolean deferredWriteIsDue) {
      Rule rule = Rule.of(cachedBudget.getSpec());
      ExpectedPods expectation = ExpectedPods.of(rule, cachedPods, Samples.scale(size), true);
      evicted = evicted.plus(cachedBudget.getStatus(), now);
      var status = Budget.of(cachedBudget, rule, expectation, evicted, now).status();
      Pace pace = new StatusUrgency(cachedBudget.getStatus(), status).pace();
      if (inFlight == null && (pace == Pace.URGENT || pace == Pace.NOW || deferredWriteIsDue)) {
        inFlight = cachedBudget.toBuilder().setStatus(status).build();
      }
    }

    void landWrite() {
      if (inFlight != null && inFlight.getMetadata().equals(stored.getMetadata())) {
        store(inFlight.toBuilder());
        cachedBudget = stored;
      }
      inFlight = null;
    }

    private void store(PodDisruptionBudget.Builder next) {
      next.getMetadataBuilder().setResourceVersion(String.valueOf(++version));
      stored = next.build();
    }
  }
}
