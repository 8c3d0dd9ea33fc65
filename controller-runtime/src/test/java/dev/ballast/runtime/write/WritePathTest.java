package dev.ballast.runtime.write;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Kinds;
import dev.ballast.runtime.cache.SharedCaches;
import dev.ballast.runtime.cache.WriteThrough;
import dev.ballast.runtime.connection.Clearance;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.StubServer;
import dev.ballast.runtime.connection.StubServer.Answer;
import dev.ballast.runtime.metrics.WriteMetrics;
import dev.ballast.runtime.wire.Transport;
import dev.ballast.runtime.write.Write.Author;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WritePathTest {
  private final InFlight inFlight = new InFlight();
  private final CompletableFuture<Answer> late = new CompletableFuture<>();
  private volatile boolean lost;
  private final Fence lease =
      () -> {
        if (lost) {
          throw new TermEndedException();
        }
      };
  private StubServer server;
  private Connection connection;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    server = new StubServer("127.0.0.1");
    connection =
        Connection.open(
            Connection.Options.of(
                server.kubeconfig(folder, "certificate-authority: ca.crt", "token: t")));
  }

  @AfterEach
  void stop() {
    late.complete(Answer.OK);
    connection.close();
    server.close();
  }

  @Test
  void aWriteDoesNotLeaveIfTheLeaseWasLostWhileItWaitedForAToken() {
    server.answers =
        _ -> {
          lost = true;
          return token("one");
        };

    assertThatThrownBy(() -> write(connection.asServiceAccount("ns", "robot"), lease))
        .isInstanceOf(TermEndedException.class);
    assertThat(writesSeen()).isZero();
  }

  @Test
  void aWriteIsNotSentAgainAfterA401IfTheLeaseWasLostMeanwhile() {
    var issued = new AtomicInteger();
    server.answers =
        seen -> {
          if (seen.path().endsWith("/token")) {
            return token("t" + issued.incrementAndGet());
          }
          lost = true;
          return new Answer(401, Map.of());
        };

    assertThatThrownBy(() -> write(connection.asServiceAccount("ns", "robot"), lease))
        .isInstanceOf(TermEndedException.class);
    assertThat(writesSeen()).isOne();
  }

  @Test
  void aWriteFrozenOnItsWayToTheSocketDoesNotLeave() {
    var frozenAfterDeparture =
        new Fence() {
          @Override
          public void check() {}

          @Override
          public Clearance clearance() {
            return new Clearance(() -> lost = true, lease::check);
          }
        };

    assertThatThrownBy(() -> write(connection, frozenAfterDeparture))
        .isInstanceOf(ApiException.class);
    assertThat(writesSeen()).isZero();
  }

  @Test
  void aControllerThatStopsUnderALastingLeaseBreaksNoConnection() {
    Clearance stopped = lease.until(() -> true).clearance();

    assertThatThrownBy(stopped.onDeparture()::run).isInstanceOf(TermEndedException.class);
    stopped.onTheWire().run();
    lost = true;
    assertThatThrownBy(stopped.onTheWire()::run).isInstanceOf(TermEndedException.class);
  }

  @Test
  void aLostTermsWritesAreCancelled() throws Exception {
    var arrived = new CompletableFuture<Boolean>();
    server.answers =
        _ -> {
          arrived.complete(true);
          return late.join();
        };
    var hanging = new FutureTask<>(() -> write(connection, lease), true);
    Thread.startVirtualThread(hanging);
    arrived.get(30, SECONDS);

    assertThat(inFlight.awaitAnswers(Duration.ZERO)).isFalse();

    assertThatThrownBy(() -> hanging.get(10, SECONDS)).hasCauseInstanceOf(ApiException.class);
  }

  @ParameterizedTest
  @CsvSource({"0, false", "500, false", "502, false", "504, false", "403, true", "429, true"})
  void aHandoverTrustsOnlyWritesWhoseOutcomeIsKnown(int code, boolean trusted) throws Exception {
    server.answers = _ -> new Answer(code, Map.of());

    assertThatThrownBy(() -> write(connection, lease)).isInstanceOf(ApiException.class);

    assertThat(inFlight.awaitAnswers(Duration.ZERO)).isEqualTo(trusted);
  }

  private void write(Connection as, Fence fence) {
    var transport = new Transport(as, Transport.Observer.NONE, () -> {});
    try (var caches = new SharedCaches(transport, List.of(), () -> {})) {
      new WritePath(
              transport,
              new WriteThrough(caches),
              new Lanes(_ -> {}),
              inFlight,
              new WriteMetrics(new PrometheusRegistry()))
          .channel(transport, fence)
          .send(new Writes(Author.of("test")).deleteAll(Kinds.POD.type(), "shop"));
    }
  }

  private long writesSeen() {
    return server.seen.stream().filter(seen -> seen.path().endsWith("/pods")).count();
  }

  private static Answer token(String token) {
    return new Answer(201, Map.of("status", Map.of("token", token)));
  }
}
