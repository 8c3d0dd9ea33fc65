package dev.ballast.runtime.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.ApiException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerHealthTest {
  private final ApiException etcd = new ApiException(500, "", "etcdserver: request timed out");
  private final ApiException webhook =
      new ApiException(
          500, "", "Internal error occurred: failed calling webhook \"a.example.com\"");

  private long now;
  private final ServerHealth health = new ServerHealth(() -> now);

  @ParameterizedTest
  @ValueSource(ints = {0, 429, 500, 503})
  void waitsGrowWithAnOutageAndEndWithIt(int code) {
    var failure = new ApiException(code, "", "unwell");
    failFor(5, failure);
    assertThat(health.patience(failure)).hasMillis(2500);
    failFor(15, failure);
    assertThat(health.patience(failure)).hasSeconds(10);
    failFor(600, failure);
    assertThat(health.patience(failure)).isEqualTo(ServerHealth.LONGEST_WAIT);

    for (int n = 0; n <= ServerHealth.LEAD; n++) {
      health.answered();
    }
    assertThat(health.patience(failure)).isZero();
  }

  @Test
  void failuresAmongAsManyAnswersSlowNothing() {
    for (int n = 0; n < 1000; n++) {
      health.failed(etcd);
      health.failed(new ApiException(404, "NotFound", "gone"));
    }
    assertThat(health.isSick()).isFalse();
  }

  @Test
  void aWebhookNeitherSlowsOthersNorIsProbedMoreSlowly() {
    failFor(600, webhook);
    assertThat(health.isSick()).isFalse();

    failFor(600, etcd);
    assertThat(health.patience(webhook)).isZero();
  }

  @Test
  void anOldOutageIsForgottenInAQuietCluster() {
    failFor(600, etcd);
    now += Duration.ofMinutes(3).toNanos();
    health.failed(etcd);

    assertThat(health.patience(etcd)).isZero();
  }

  private void failFor(int seconds, ApiException failure) {
    for (int second = 0; second < seconds; second++) {
      for (int n = 0; n < ServerHealth.LEAD; n++) {
        health.failed(failure);
      }
      now += Duration.ofSeconds(1).toNanos();
    }
  }
}
