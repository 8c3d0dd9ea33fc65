package dev.ballast.it.runtime;

import static dev.ballast.api.object.Kinds.CONFIG_MAP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.ConfigMap;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** All forms of a resource are fed by one watch, and none can harm another. */
class SharedWatchIT {
  private record Colour(Metadata metadata, String value, Object source) implements Described {
    static Colour of(Metadata metadata, ConfigMap map) {
      return new Colour(metadata, map.getDataOrDefault("colour", ""), map);
    }
  }

  private static final Kind<Metadata> METADATA = Kind.metadataOnly(CONFIG_MAP.type());
  private static final Kind<Colour> COLOURS = CONFIG_MAP.projectedWith(Colour::of);
  private static final Kind<Colour> TWINS = CONFIG_MAP.projectedWith(Colour::of);

  @RegisterExtension final TestCluster cluster = new TestCluster();

  private Manifest coloured(String name, String colour) {
    return Manifest.of(CONFIG_MAP.type(), name).in(cluster.namespace()).with("data.colour", colour);
  }

  private List<String> requests(String verb, String resource) {
    return cluster.network().requests().stream()
        .filter(it -> it.is(verb, resource))
        .map(it -> it.uri().getQuery())
        .toList();
  }

  @Test
  void oneListOneWatchAndOneDecodeFeedEveryForm() {
    cluster.create(coloured("listed", "red"));
    var probe = new Probe(METADATA, COLOURS, TWINS, CONFIG_MAP);
    cluster.run(probe);
    Caches caches = probe.term().caches();
    cluster.create(coloured("watched", "blue"));
    await().until(() -> caches.of(METADATA).all().size() == 2);

    for (Colour colour : caches.of(COLOURS).all()) {
      Key key = colour.metadata().key();
      assertThat(caches.of(TWINS).get(key).orElseThrow().source()).isSameAs(colour.source());
      assertThat(caches.of(METADATA).get(key)).containsSame(colour.metadata());
    }
    assertThat(caches.of(COLOURS).all())
        .map(Colour::value)
        .containsExactlyInAnyOrder("red", "blue");
    assertThat(requests("watch", "configmaps")).hasSize(1);
  }

  @Test
  void aLateFormListsOnceForItselfAndTheOthersNoticeNothing() {
    cluster.create(coloured("a", "red"));
    var probe = new Probe(COLOURS);
    cluster.run(probe);
    List<String> early = new CopyOnWriteArrayList<>();
    List<String> late = new CopyOnWriteArrayList<>();
    probe.term().caches().of(COLOURS).onChange(change -> early.add(change.latest().value()));
    await().until(() -> requests("watch", "configmaps").size() == 1);
    cluster.network().forget();
    Fault lists =
        cluster.network().delay(Duration.ofMillis(500), it -> it.is("list", "configmaps"));

    Cache<Colour> twins = probe.term().caches().of(TWINS);
    twins.onChange(change -> late.add(change.latest().value()));
    assertThat(twins.trouble()).isPresent();
    assertThat(probe.term().caches().of(COLOURS).trouble()).isEmpty();
    await().until(() -> twins.trouble().isEmpty());
    cluster.set(CONFIG_MAP, "a", "data.colour", "blue");

    await()
        .untilAsserted(() -> assertThat(List.of(early, late)).containsOnly(List.of("red", "blue")));
    assertThat(lists.hits()).isEqualTo(1);
    assertThat(requests("watch", "configmaps")).isEmpty();
  }

  @Test
  void aWatchOfMetadataTakesOnWholeObjectsOnlyWhileTheyAreWanted() {
    cluster.create(coloured("a", "red"));
    var probe = new Probe(METADATA);
    cluster.run(probe);
    Caches caches = probe.term().caches();

    await()
        .untilAsserted(
            () -> assertThat(caches.of(COLOURS).all()).map(Colour::value).containsExactly("red"));
    cluster.set(CONFIG_MAP, "a", "data.colour", "blue");
    await()
        .untilAsserted(
            () -> assertThat(caches.of(COLOURS).all()).map(Colour::value).containsExactly("blue"));
    caches.release(COLOURS);
    cluster.create(coloured("b", "green"));

    await().until(() -> caches.of(METADATA).all().size() == 2);
  }

  @Test
  void aJsonWriteFetchesItsOneObjectWhenTheWatchIsLate() {
    var probe = new Probe(COLOURS);
    cluster.run(probe);
    await().until(() -> requests("watch", "configmaps").size() == 1);
    cluster.network().stallWatches("configmaps");
    cluster.network().forget();

    probe.term().writer().create(Kind.json(CONFIG_MAP.type()), coloured("a", "red").json());

    Cache<Colour> cache = probe.term().caches().of(COLOURS);
    assertThat(cache.all()).map(Colour::value).containsExactly("red");
    assertThat(cache.trouble()).isEmpty();
    assertThat(requests("list", "configmaps"))
        .singleElement()
        .asString()
        .contains("metadata.name=a");
  }

  @Test
  void anErrorInAnIndexOrAProjectionFreezesNoCache() {
    Kind<Colour> fragile =
        CONFIG_MAP.projected(_ -> {
          throw new StackOverflowError();
        });
    var probe = new Probe(COLOURS, fragile);
    cluster.run(probe);
    Cache<Colour> cache = probe.term().caches().of(COLOURS);
    assertThat(
            cache.by(
                _ -> {
                  throw new StackOverflowError();
                },
                "any"))
        .isEmpty();

    cluster.create(coloured("a", "red"));
    cluster.create(coloured("b", "red"));

    await().until(() -> cache.all().size() == 2);
    assertThat(probe.term().caches().of(fragile).all()).isEmpty();
  }

  @Test
  void aFieldSelectorCachesOnlyWhatMatchesOurOwnWritesIncluded() {
    Kind<V1.Secret> tokens = Kinds.SECRET.where("type", "example.com/token");
    cluster.create(Manifest.of(tokens.type(), "other"));
    var probe = new Probe(tokens);
    cluster.run(probe);
    await().until(() -> requests("watch", "secrets").size() == 1);
    cluster.network().stallWatches("secrets");

    for (String type : List.of("token", "password")) {
      Manifest secret =
          Manifest.of(tokens.type(), type)
              .in(cluster.namespace())
              .with("type", "example.com/" + type);
      probe.term().writer().create(Kind.json(tokens.type()), secret.json());
    }

    assertThat(probe.term().caches().of(tokens).all())
        .map(it -> it.getMetadata().getName())
        .containsExactly("token");
    assertThat(cluster.list(tokens)).hasSize(1);
  }

  @Test
  void aWatchThatKeepsFailingAtOneVersionIsPassedByAList() {
    var probe = new Probe(COLOURS);
    cluster.network().refuse(500, it -> it.is("watch", "configmaps"));
    cluster.run(probe);

    cluster.create(coloured("a", "red"));

    await().until(() -> probe.term().caches().of(COLOURS).all().size() == 1);
  }
}
