package dev.ballast.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdoptersTest {
  private static final Map<String, String> SELECTORS =
      Map.of(
          "web",
          "app=web",
          "either",
          "app in (web,db)",
          "front",
          "app=web,tier=front",
          "any",
          "app",
          "malformed",
          "app=?");

  @ParameterizedTest
  @CsvSource({
    "none,         shop web,       any either web",
    "none,         shop db,        any either",
    "none,         elsewhere web,  ''",
    "shop db,      shop web,       any either web",
    "shop db owned, shop db,       any either",
    "shop web,     shop web,       ''",
    "shop web,     none,           ''",
    "none,         shop web owned, ''"
  })
  void aNewOrRelabelledOrphanWakesTheOwnersThatSelectIt(String before, String after, String woken) {
    var adopters =
        new Adopters<>(
            Kinds.REPLICA_SET, it -> Selector.parse(SELECTORS.get(it.getMetadata().getName())));

    var keys = adopters.of(Kinds.WHOLE_POD).keys(new Change<>(pod(before), pod(after)), caches());

    assertThat(String.join(" ", keys.stream().map(Key::name).sorted().toList())).isEqualTo(woken);
  }

  private static Caches caches() {
    Cache<ReplicaSet> sets = mock();
    when(sets.by(any(), any()))
        .thenAnswer(call -> {
          Index<ReplicaSet> index = call.getArgument(0);
          String value = call.getArgument(1);
          return SELECTORS.keySet().stream()
              .map(AdoptersTest::set)
              .filter(it -> index.valuesOf(it).contains(value))
              .toList();
        });
    Caches caches = mock();
    when(caches.of(Kinds.REPLICA_SET)).thenReturn(sets);
    return caches;
  }

  private static ReplicaSet set(String name) {
    var set = ReplicaSet.newBuilder();
    set.getMetadataBuilder().setNamespace("shop").setName(name);
    return set.build();
  }

  private static V1.Pod pod(String state) {
    if (state.equals("none")) {
      return null;
    }
    List<String> words = List.of(state.split(" "));
    var pod = V1.Pod.newBuilder();
    pod.getMetadataBuilder().setNamespace(words.get(0)).putLabels("app", words.get(1));
    if (words.contains("owned")) {
      pod.getMetadataBuilder().addOwnerReferencesBuilder().setController(true);
    }
    return pod.build();
  }
}
