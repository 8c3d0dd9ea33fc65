package dev.ballast.disruption;

import static dev.ballast.disruption.Samples.LONG_AGO;
import static dev.ballast.disruption.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.api.queue.WorkQueue;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.ArgumentCaptor;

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

  @Test
  void aChangeThatWaitsDoesNotEndTheBudgetsBackOff() {
    Cache<Pod> pods = mock();
    Caches caches = mock();
    WorkQueue queue = mock();
    when(caches.of(Kinds.POD)).thenReturn(pods);
    var budget = new Key("ns", "web");
    new Selection(caches, new Dependents(queue), queue)
        .of(budget, Optional.of(Selector.EVERYTHING));
    ArgumentCaptor<Consumer<Change<Pod>>> listener = ArgumentCaptor.captor();
    verify(pods).onChange(listener.capture());

    listener.getValue().accept(new Change<>(pod("web unready"), pod("web ready")));

    verify(queue).fold(eq(budget), any());
    verifyNoMoreInteractions(queue);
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
