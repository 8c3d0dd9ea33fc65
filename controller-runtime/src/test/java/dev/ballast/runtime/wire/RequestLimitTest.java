package dev.ballast.runtime.wire;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.client.ApiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestLimitTest {
  private final RequestLimit limit = new RequestLimit();
  private final List<Runnable> held = new ArrayList<>();

  @Test
  void aServerThatAnswersNothingGetsABoundedNumberOfRequests() {
    hangIn(4096);

    assertThat(held).hasSize(RequestLimit.CEILING);
    assertThatThrownBy(() -> limit.acquire("replicaset", "late", Duration.ZERO))
        .isInstanceOfSatisfying(
            ApiException.class,
            refusal -> assertThat(Refusals.isOutcomeUnknown(refusal)).isFalse());
  }

  @Test
  void aHangingWebhookLeavesRoomForOtherTenants() {
    assertThat(fill("replicaset", "hanging")).isEqualTo(64);
    assertThat(fill("replicaset", "healthy")).isEqualTo(48);

    hangIn(200);
    assertThat(fill("replicaset", "another healthy")).isEqualTo(1);
  }

  @Test
  void noControllerIsStarvedByAnother() {
    hangIn(4096);

    assertThat(fill("node-lifecycle", "nodes")).isEqualTo(RequestLimit.PER_CONTROLLER);
  }

  @Test
  void anAnswerLetsAWaitingRequestGoAndEveryPlaceComesBack() throws Exception {
    fill("replicaset", "pods");
    var next = new FutureTask<>(() -> limit.acquire("replicaset", "pods", Duration.ofMinutes(1)));
    Thread thread = Thread.startVirtualThread(next);
    while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    assertThat(next).isNotDone();

    held.removeLast().run();

    next.get(10, SECONDS).run();
    held.forEach(Runnable::run);
    assertThat(fill("replicaset", "pods")).isEqualTo(64);
  }

  @ParameterizedTest
  @CsvSource({
    "api/v1/namespaces/shop/pods/web/status, api/v1/namespaces/shop/pods",
    "apis/apps/v1/namespaces/shop/replicasets, apis/apps/v1/namespaces/shop/replicasets",
    "api/v1/nodes/one, api/v1/nodes",
    "api/v1/namespaces/shop, api/v1/namespaces",
    "apis, apis"
  })
  void requestsShareByNamespaceAndResource(String path, String target) {
    assertThat(new Request("PUT", List.of(path.split("/"))).target()).isEqualTo("PUT " + target);
  }

  private void hangIn(int namespaces) {
    for (int n = 0; n < namespaces; n++) {
      fill("replicaset", "pods in " + n);
    }
  }

  private int fill(String controller, String target) {
    for (int taken = 0; ; taken++) {
      try {
        held.add(limit.acquire(controller, target, Duration.ZERO));
      } catch (ApiException _) {
        return taken;
      }
    }
  }
}
