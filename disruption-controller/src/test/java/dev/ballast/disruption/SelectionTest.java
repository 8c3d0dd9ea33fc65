package dev.ballast.disruption;

import static dev.ballast.disruption.Samples.LONG_AGO;
import static dev.ballast.disruption.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Pod;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  @ParameterizedTest
  @CsvSource({
    "none,         web unready,  false",
    "none,         web ready,    false",
    "web unready,  web ready,    false",
    "none,         other ready,  true",
    "none,         orphan ready, true",
    "web ready,    web unready,  true",
    "web ready,    web deleting, true",
    "web unready,  web deleting, true",
    "web unready,  other ready,  true",
    "web unready,  none,         true",
  })
  void onlyAChangeThatCannotTightenABudgetWaits(String before, String after, boolean mayTighten) {
    var change = new Change<>(pod(before), pod(after));

    assertThat(Selection.mayTighten(change, owner -> owner.uid().equals("web")))
        .isEqualTo(mayTighten);
  }

  private static Pod pod(String state) {
    String owner = state.replaceAll(" .*", "").replace("orphan", "");
    return state.equals("none")
        ? null
        : Samples.pod(
            "pod",
            owner,
            !state.endsWith("unready"),
            LONG_AGO,
            state.endsWith("deleting") ? NOW : null);
  }
}
