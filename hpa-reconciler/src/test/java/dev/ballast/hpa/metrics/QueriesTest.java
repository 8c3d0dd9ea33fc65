package dev.ballast.hpa.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.hpa.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueriesTest {
  @ParameterizedTest(name = "{0} autoscalers with {1} of {2} pods: {3}")
  @CsvSource({"1, 5, 5, false", "2, 4, 104, true", "2, 4, 105, false", "30, 30, 5000, false"})
  void sharingNeverCostsMoreThanAskingApart(
      int autoscalers, int theirPods, int allPods, boolean shared) {
    assertThat(Queries.isCheaperShared(autoscalers, theirPods, allPods)).isEqualTo(shared);
  }

  @Test
  void aSharedReplyServesNoLookThatMustBeNewerAndAFailureDoesNotOutliveItsTick() {
    MetricsApis apis = mock();
    Reply failure = new Reply.Failure("down");
    Reply answer = new Reply.Items(Map.of());
    when(apis.usage("shop", Selector.EVERYTHING))
        .thenReturn(CompletableFuture.completedFuture(failure))
        .thenReturn(CompletableFuture.completedFuture(answer));
    var autoscaler = Fixtures.autoscaler(1, 5, Fixtures.resource("cpu", "50%")).build();
    Cache<Object> autoscalers = mock();
    when(autoscalers.in("shop")).thenReturn(List.of(autoscaler, autoscaler));
    Caches caches = mock();
    doReturn(autoscalers).when(caches).of(Kinds.AUTOSCALER);
    doReturn(mock(Cache.class)).when(caches).of(Kinds.POD);
    var now = new AtomicReference<>(Fixtures.NOW);
    var queries = new Queries(apis, caches, new Cadence(Fixtures.SETTINGS), now::get);
    Selector web = Selector.parse("app=web");
    assertThat(queries.start(autoscaler, web, Fixtures.NOW).join()).containsExactly(failure);

    now.set(Fixtures.NOW.plusSeconds(1));

    assertThat(queries.start(autoscaler, web, Fixtures.NOW).join()).containsExactly(failure);
    assertThat(queries.start(autoscaler, web, now.get()).join()).containsExactly(answer);
  }
}
