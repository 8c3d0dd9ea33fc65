package dev.ballast.hpa.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.hpa.Fixtures;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdaptersTest {
  private static final Reply ANSWER = new Reply.Items(Map.of());

  private final Adapters adapters = new Adapters(Fixtures.SETTINGS);

  @AfterEach
  void stop() {
    adapters.stop();
  }

  @Test
  void aFullAdapterDelaysNoOtherAndItsWaitingQueriesRunOnceItAnswers() throws InterruptedException {
    var full = new CountDownLatch(64);
    var recovery = new CompletableFuture<Reply>();
    var waiting =
        IntStream.range(0, 100)
            .mapToObj(_ ->
                adapters.ask(
                    MetricsApis.EXTERNAL,
                    _ -> {
                      full.countDown();
                      return recovery.join();
                    }))
            .toList();
    full.await();

    assertThat(adapters.ask(MetricsApis.RESOURCE, _ -> ANSWER).join()).isEqualTo(ANSWER);

    recovery.complete(ANSWER);
    assertThat(waiting).map(CompletableFuture::join).containsOnly(ANSWER);
  }

  @Test
  void failedQueriesGiveTheirPlacesBack() {
    for (int n = 0; n < 100; n++) {
      assertThat(
              adapters
                  .ask(
                      MetricsApis.CUSTOM,
                      _ -> {
                        throw new MetricException("no such metric");
                      })
                  .join())
          .isEqualTo(new Reply.Failure(MetricsApis.CUSTOM + ": no such metric"));
    }
  }
}
