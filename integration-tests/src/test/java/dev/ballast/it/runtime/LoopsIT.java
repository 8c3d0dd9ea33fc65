package dev.ballast.it.runtime;

import static dev.ballast.api.object.Kinds.CONFIG_MAP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.KeyMapper;
import dev.ballast.api.Memory;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1.ConfigMap;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What wakes a controller's loops, and the one clock on which they wait. */
class LoopsIT {
  private static final Duration HOUR = Duration.ofHours(1);

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final List<String> runs = new CopyOnWriteArrayList<>();

  private Result ran(String what) {
    runs.add(what);
    return Result.done();
  }

  @Test
  void eachLoopHasItsOwnKeysAndMovingTheClockWakesThemAll() {
    cluster.create(Manifest.of(CONFIG_MAP.type(), "a"));
    cluster.run(
        new Probe(CONFIG_MAP)
            .running(term -> {
              Instant due = term.clock().instant().plus(HOUR);
              term.loops()
                  .of(
                      "maps",
                      CONFIG_MAP,
                      _ ->
                          term.clock().instant().isBefore(due)
                              ? ran("early").or(Result.againAt(due))
                              : ran("due"));
              term.loops().keyed("keys", key -> ran(key.name())).addAfter(Key.of("timer"), HOUR);
              term.loops().every("passes", HOUR, () -> ran("pass"));
              return _ -> ran("own");
            }));
    await().untilAsserted(() -> assertThat(runs).containsExactlyInAnyOrder("early", "pass"));

    cluster.clock().advance(HOUR);

    await()
        .untilAsserted(() ->
            assertThat(runs).containsExactlyInAnyOrder("early", "pass", "due", "timer", "pass"));
  }

  @Test
  void theSteadyClockIgnoresAStepOfTheMachinesClock() {
    var wall = new AtomicReference<>(Instant.now());
    var probe = new Probe();
    cluster.controllers(probe).clock(wall::get).start();
    Duration before = probe.term().steadyClock().elapsed();

    wall.updateAndGet(time -> time.plus(HOUR));

    assertThat(probe.term().steadyClock().elapsed().minus(before))
        .isBetween(Duration.ZERO, HOUR.dividedBy(2));
  }

  @Test
  void aMapperNamesTheKeysThatAChangeConcerns() {
    KeyMapper<ConfigMap> users =
        (change, _) ->
            change.states().stream().map(it -> Key.of(it.getDataOrThrow("user"))).toList();
    cluster.run(
        new Probe()
            .declaring(it -> it.watches(CONFIG_MAP, users))
            .running(_ -> key -> ran(key.name())));
    cluster.create(Manifest.of(CONFIG_MAP.type(), "a").with("data.user", "old"));
    await().untilAsserted(() -> assertThat(runs).containsExactly("old"));

    cluster.set(CONFIG_MAP, "a", "data.user", "new");

    await().untilAsserted(() -> assertThat(runs).containsExactlyInAnyOrder("old", "old", "new"));
  }

  @Test
  void aRetryBacksOffAndCountsAsNoError() {
    var probe =
        new Probe()
            .declaring(it -> it.retries(() -> RateLimiter.exponential(HOUR, HOUR)))
            .running(_ -> _ -> ran("try").or(Result.retry()));
    Controllers controllers = cluster.run(probe);
    probe.term().queue().add(Key.of("a"));
    await().until(() -> controllers.metrics().contains("result=\"retry\"} 1.0"));

    cluster.clock().advance(HOUR);

    await().until(() -> runs.size() == 2);
    assertThat(controllers.metrics()).doesNotContain("result=\"error\"");
  }

  @Test
  void memoryGoesByUidAndEndsWithItsObject() {
    var probe = new Probe(CONFIG_MAP);
    cluster.run(probe);
    Memory<AtomicInteger> memory = probe.term().memory(CONFIG_MAP, AtomicInteger::new);
    Cache<ConfigMap> cache = probe.term().caches().of(CONFIG_MAP);
    Metadata first = Metadata.of(cluster.create(Manifest.of(CONFIG_MAP.type(), "a")));
    await().until(() -> cache.all().size() == 1);
    memory.of(first).set(7);
    assertThat(memory.of(first)).hasValue(7);

    cluster.delete(CONFIG_MAP, "a");
    Metadata second = Metadata.of(cluster.create(Manifest.of(CONFIG_MAP.type(), "a")));

    assertThat(memory.of(second)).hasValue(0);
    await().until(() -> memory.of(first).get() == 0);
  }

  @Test
  void aQuotasChangeWakesOnlyWhatAQuotaRefusedAndItsWatchEndsOnceIdle() {
    var quotas = new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true);
    var cured = new AtomicBoolean();
    var probe =
        new Probe()
            .declaring(it -> it.retries(() -> RateLimiter.exponential(HOUR, HOUR)))
            .running(_ ->
                key -> {
                  ran(key.name());
                  if (cured.get()) {
                    return Result.done();
                  }
                  throw new ApiException(403, "Forbidden", "refused by a " + key.name());
                });
    Controllers controllers = cluster.run(probe);
    List.of("quota", "policy").forEach(name -> probe.term().queue().add(cluster.key(name)));
    await()
        .until(() ->
            controllers.metrics().contains("resource=\"resourcequotas\"") && runs.size() == 2);
    cured.set(true);

    cluster.create(Manifest.of(quotas, "limit"));

    await()
        .untilAsserted(
            () -> assertThat(runs).containsExactlyInAnyOrder("quota", "policy", "quota"));
    cluster.clock().advance(Duration.ofMinutes(11));
    await().until(() -> !controllers.metrics().contains("resource=\"resourcequotas\""));
    assertThat(runs).hasSize(3);
  }
}
