package dev.ballast.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.Controller;
import dev.ballast.api.Result;
import dev.ballast.api.object.Key;
import dev.ballast.cluster.User;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostSettings;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.ServiceRegistry;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.testkit.TestCluster;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IsolationIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  private static HostedController add(ControllerHost host, String name, int keys, Runnable work) {
    Controller<Key> controller =
        Controller.keyed(name)
            .runs(term -> {
              IntStream.range(0, keys).forEach(n -> term.queue().add(Key.of("" + n)));
              return _ -> {
                work.run();
                return Result.done();
              };
            });
    return host.add(controller, true, null, ServiceRegistry.inMemory());
  }

  @Test
  void reconcilesThatSpinOnEveryCoreStopNoOtherController() {
    int cores = Runtime.getRuntime().availableProcessors();
    var spinning = new AtomicInteger();
    var done = new AtomicBoolean();
    ControllerHost host = host();
    try {
      host.leadAlone();
      HostedController spinner =
          add(
              host,
              "spinner",
              cores,
              () -> {
                spinning.incrementAndGet();
                while (!done.get()) {
                  Thread.onSpinWait();
                }
              });
      spinner.isolate();
      spinner.start();
      await().until(() -> spinning.get() == cores);
      add(host, "bystander", 1, () -> done.set(true)).start();
      await().untilTrue(done);
    } finally {
      done.set(true);
    }
  }

  @Test
  void endlessBacklogsOfShortReconcilesStopNoOtherController() {
    int busy = 4 * Runtime.getRuntime().availableProcessors();
    var turns = new AtomicInteger();
    var done = new AtomicBoolean();
    ControllerHost host = host();
    try {
      for (int n = 0; n < busy; n++) {
        Controller<Key> endless =
            Controller.keyed("endless-" + n)
                .runs(term -> {
                  IntStream.range(0, 100).forEach(key -> term.queue().add(Key.of("" + key)));
                  return key -> {
                    turns.incrementAndGet();
                    if (!done.get()) {
                      term.queue().add(key);
                    }
                    return Result.done();
                  };
                });
        host.add(endless, true, null, ServiceRegistry.inMemory()).start();
      }
      host.leadAlone();
      await().until(() -> turns.get() > 10_000);
      add(host, "bystander", 1, () -> done.set(true)).start();
      await().untilTrue(done);
    } finally {
      done.set(true);
    }
  }

  @Test
  void aControllerThatHangsInItsWiringHoldsUpNeitherTheElectionNorTheOthersAndMayJoinLate() {
    var free = new CompletableFuture<Boolean>();
    var worked = new AtomicBoolean();
    Controller<Key> hanging =
        Controller.keyed("hanging")
            .runs(_ -> {
              free.join();
              return _ -> Result.done();
            });
    ControllerHost host = host();
    HostedController slow = host.add(hanging, true, null, ServiceRegistry.inMemory());
    slow.start();
    add(host, "bystander", 1, () -> worked.set(true)).start();

    host.lead(() -> {}, Optional.empty());

    await().untilTrue(worked);
    assertThat(slow.state().isReady()).isFalse();
    free.complete(true);
    await().until(() -> slow.state().phase() == HostedController.Phase.RUNNING);
  }

  private ControllerHost host() {
    var connection =
        Connection.open(Connection.Options.of(cluster.network().kubeconfig(User.AUDITED_ADMIN)));
    cluster.afterwards(connection::close);
    var settings = new HostSettings(false, "", List.of(cluster.namespace()), 0, 0);
    var host =
        new ControllerHost(connection, settings, new PrometheusRegistry(), InstantSource.system());
    cluster.afterwards(host::close);
    return host;
  }
}
