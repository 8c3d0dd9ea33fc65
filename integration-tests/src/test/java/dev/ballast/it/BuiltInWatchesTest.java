package dev.ballast.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.runtime.wire.Format;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the built-in controllers cache when all of them are on. */
class BuiltInWatchesTest {
  private static Stream<Kind<?>> watched(Kind<?> of) {
    return BuiltIn.MODULES.stream()
        .flatMap(module -> module.controllers().stream())
        .flatMap(controller -> controller.watched().stream())
        .filter(kind -> kind.type().equals(of.type()));
  }

  @Test
  void podsAndNodesNeedOneWatchEach() {
    assertThat(Stream.concat(watched(Kinds.POD), watched(Kinds.NODE)))
        .isNotEmpty()
        .allSatisfy(kind -> {
          assertThat(kind.selector()).isEqualTo(Selector.EVERYTHING);
          assertThat(Format.of(kind.form())).isNotEqualTo(Format.JSON);
        });
  }

  @Test
  void onlySecretsOfOneTypeAndConfigMapsOfOneNameAreCachedWithTheirData() {
    assertThat(watched(Kinds.SECRET).filter(BuiltInWatchesTest::holdsData))
        .isNotEmpty()
        .allMatch(kind -> kind.fieldSelector().containsKey("type"));
    assertThat(watched(Kinds.CONFIG_MAP).filter(BuiltInWatchesTest::holdsData))
        .isNotEmpty()
        .allMatch(kind -> kind.fieldSelector().containsKey("metadata.name"));
  }

  private static boolean holdsData(Kind<?> kind) {
    return Format.of(kind.form()) != Format.METADATA;
  }
}
