package dev.ballast.runtime.coexistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Controller;
import dev.ballast.api.Result;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RivalSignsTest {
  private static final Kind<?> METADATA = Kind.metadataOnly(Kinds.SERVICE.type());
  private static final Kind<?> LABELLED = Kinds.SERVICE.labelled(Selector.of(Map.of("a", "b")));

  @Test
  void aFieldIsReadFromTheWatchThatHasItAlready() {
    var controller =
        Controller.keyed("sample")
            .watches(METADATA)
            .watches(Kinds.SERVICE)
            .watches(LABELLED)
            .rivalWrites(Kinds.SERVICE.type(), "", "spec")
            .runs(_ -> _ -> Result.done());

    assertThat(RivalSigns.watchedFor(controller, RivalSigns.of(controller).getFirst()))
        .containsExactly(Kinds.SERVICE, LABELLED);
  }
}
