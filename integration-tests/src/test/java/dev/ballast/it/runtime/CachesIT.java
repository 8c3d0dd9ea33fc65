package dev.ballast.it.runtime;

import static dev.ballast.api.object.Kinds.CONFIG_MAP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Selector;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CachesIT {
  private static final Kind<Metadata> METADATA = Kind.metadataOnly(CONFIG_MAP.type());
  private static final Kind<ConfigMap> BLUE = CONFIG_MAP.labelled(Selector.parse("colour=blue"));

  @RegisterExtension final TestCluster cluster = new TestCluster();

  private ConfigMap blue(String name) {
    var metadata =
        ObjectMeta.newBuilder()
            .setNamespace(cluster.namespace())
            .setName(name)
            .putLabels("colour", "blue");
    return ConfigMap.newBuilder().setMetadata(metadata).build();
  }

  private long requests(String verb) {
    return cluster.network().requests().stream().filter(it -> it.is(verb, "configmaps")).count();
  }

  @Test
  void everyCacheShowsOurWritesThoughItsWatchIsSilent() {
    var probe = new Probe(CONFIG_MAP, METADATA, BLUE);
    cluster.run(probe);
    var writer = probe.term().writer();
    Cache<ConfigMap> whole = probe.term().caches().of(CONFIG_MAP);
    Cache<ConfigMap> filtered = probe.term().caches().of(BLUE);
    await().until(() -> requests("watch") == 2);
    cluster.network().stallWatches("configmaps");

    ConfigMap created = writer.create(CONFIG_MAP, blue("a"));
    assertThat(whole.all()).containsExactly(created);
    assertThat(filtered.all()).containsExactly(created);

    Metadata red =
        writer.patch(
            METADATA,
            cluster.key("a"),
            Patch.merge(Map.of("metadata", Map.of("labels", Map.of("colour", "red")))));
    assertThat(whole.matching(cluster.namespace(), Selector.parse("colour=red"))).hasSize(1);
    assertThat(probe.term().caches().of(METADATA).all()).containsExactly(red);
    assertThat(filtered.all()).isEmpty();

    assertThat(writer.delete(CONFIG_MAP.type(), red, Deletion.BACKGROUND)).isTrue();
    assertThat(whole.all()).isEmpty();
    assertThat(writer.delete(CONFIG_MAP.type(), red, Deletion.BACKGROUND)).isFalse();

    cluster.create(Manifest.of(CONFIG_MAP.type(), "theirs"));
    await("the silent watch is reopened").until(() -> whole.get(cluster.key("theirs")).isPresent());
    assertThat(requests("list"))
        .as("one list for the whole and its metadata, one for the blue")
        .isEqualTo(2);
  }

  @Test
  void aListOfSeveralPagesIsWholeEvenIfTheServersWatchCacheLags() {
    IntStream.range(0, 510)
        .parallel()
        .forEach(n -> cluster.create(Manifest.of(CONFIG_MAP.type(), "map-" + n)));
    var probe = new Probe(CONFIG_MAP);
    var controllers = cluster.run(probe);
    assertThat(probe.term().caches().of(CONFIG_MAP).all()).hasSize(510);
    Fault lag = cluster.network().refuse(504, it -> it.uri().toString().contains("NotOlderThan"));
    controllers.restart();
    assertThat(probe.term().caches().of(CONFIG_MAP).all()).hasSize(510);
    assertThat(lag.hits()).isEqualTo(1);
  }

  @Test
  void aControllerThatMayNotWatchIsStoppedUntilItMay() {
    var controllers = cluster.run(new Probe(CONFIG_MAP));
    await().until(() -> requests("watch") == 1);
    Fault forbidden = cluster.network().refuse(403, it -> it.is("watch", "configmaps"));
    cluster.network().dropWatches("configmaps");
    await().until(() -> controllers.states().get("probe").contains("cannot watch configmaps"));
    forbidden.end();
    await().until(() -> controllers.states().get("probe").startsWith("RUNNING"));
  }

  @Test
  void aJsonWriteReachesAProtobufCache() {
    var probe = new Probe(CONFIG_MAP);
    cluster.run(probe);
    Json manifest = Manifest.of(CONFIG_MAP.type(), "a").in(cluster.namespace()).json();
    probe.term().writer().create(Kind.json(CONFIG_MAP.type()), manifest);
    assertThat(probe.term().caches().of(CONFIG_MAP).all()).hasSize(1);
  }

  @Test
  void aDeleteSparesANewBearerOfTheName() {
    var probe = new Probe(CONFIG_MAP);
    cluster.run(probe);
    Metadata first = Metadata.of(cluster.create(Manifest.of(CONFIG_MAP.type(), "a")));
    cluster.delete(CONFIG_MAP, "a");
    cluster.create(Manifest.of(CONFIG_MAP.type(), "a"));
    assertThat(probe.term().writer().delete(CONFIG_MAP.type(), first, Deletion.BACKGROUND))
        .isFalse();
    assertThat(cluster.find(CONFIG_MAP, "a")).isPresent();
  }

  @Test
  void anExpiredWatchAndFailingListsEndInAListThatReportsWhatVanished() {
    cluster.create(Manifest.of(CONFIG_MAP.type(), "doomed"));
    var probe = new Probe(CONFIG_MAP);
    cluster.run(probe);
    Cache<ConfigMap> cache = probe.term().caches().of(CONFIG_MAP);
    List<String> changes = new CopyOnWriteArrayList<>();
    cache.onChange(
        it -> changes.add((it.after() == null ? "-" : "+") + it.latest().getMetadata().getName()));
    await().until(() -> requests("watch") == 1 && changes.size() == 1);

    Fault lists = cluster.network().refuse(500, it -> it.is("list", "configmaps"));
    cluster.network().expireWatches("configmaps");
    await().until(() -> cache.trouble().orElse("").contains("cannot list configmaps"));
    cluster.delete(CONFIG_MAP, "doomed");
    cluster.create(Manifest.of(CONFIG_MAP.type(), "fresh"));
    lists.end();

    await()
        .untilAsserted(() -> assertThat(changes).containsExactly("+doomed", "-doomed", "+fresh"));
    await().until(() -> cache.trouble().isEmpty());
  }

  @Test
  void oneUnreadableObjectAndOneBrokenListenerStopNothingElse() {
    record Size(Metadata metadata, int value) implements Described {}
    Kind<Size> sizes =
        CONFIG_MAP.projected(
            it -> new Size(CONFIG_MAP.metadata(it), Integer.parseInt(it.getDataOrThrow("size"))));
    cluster.create(Manifest.of(CONFIG_MAP.type(), "bad").with("data.size", "big"));
    var probe = new Probe(sizes);
    cluster.run(probe);
    List<Integer> seen = new CopyOnWriteArrayList<>();
    probe
        .term()
        .caches()
        .of(sizes)
        .onChange(_ -> {
          throw new IllegalStateException("a module's bug");
        });
    probe.term().caches().of(sizes).onChange(it -> seen.add(it.latest().value()));
    cluster.create(Manifest.of(CONFIG_MAP.type(), "good").with("data.size", "3"));
    await().untilAsserted(() -> assertThat(seen).containsExactly(3));
  }
}
