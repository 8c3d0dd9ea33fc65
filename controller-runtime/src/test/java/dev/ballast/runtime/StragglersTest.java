package dev.ballast.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Json;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.StubServer;
import dev.ballast.runtime.connection.StubServer.Answer;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Request;
import dev.ballast.runtime.wire.RequestLimit;
import dev.ballast.runtime.wire.ServerHealth;
import dev.ballast.runtime.wire.TermCalls;
import dev.ballast.runtime.wire.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StragglersTest {
  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();
  private final TermCalls calls = new TermCalls();

  @Test
  void readsAreCancelledAndWritesAnsweredBeforeAnyThreadIsInterrupted(@TempDir Path folder)
      throws Exception {
    var arrived = new Semaphore(0);
    var late = new CompletableFuture<Answer>();
    try (var server = new StubServer("127.0.0.1");
        var connection =
            Connection.open(
                Connection.Options.of(
                    server.kubeconfig(folder, "certificate-authority: ca.crt", "")))) {
      server.answers =
          _ -> {
            arrived.release();
            return late.join();
          };
      var load = new Transport.Load("test", new RequestLimit(), new ServerHealth(System::nanoTime));
      var transport = new Transport(connection, Transport.Observer.NONE, () -> {}, load, calls);
      var read = new Request("GET", List.of("api"));
      var write =
          new Request("POST", List.of("api"))
              .body("v1", new Payload.Document(Json.EMPTY), "application/json");
      var reader = straggle(() -> transport.sendAndDiscard(read));
      var writer = straggle(() -> transport.sendAndDiscard(write));
      assertThat(arrived.tryAcquire(2, 30, SECONDS)).isTrue();

      Thread.startVirtualThread(() -> Stragglers.end(workers, calls));

      assertThat(reader.get(10, SECONDS)).isEqualTo("cancelled");
      late.complete(Answer.OK);
      assertThat(writer.get(10, SECONDS)).isEqualTo("answered");
      assertThat(straggle(() -> transport.sendAndDiscard(read)).get(10, SECONDS))
          .isEqualTo("cancelled");
      assertThat(server.seen).hasSize(2);
      for (Thread worker : workers) {
        assertThat(worker.join(Duration.ofSeconds(10))).isTrue();
      }
    }
  }

  /** Makes a request, and then sleeps until it is interrupted. */
  private CompletableFuture<String> straggle(Runnable request) {
    var outcome = new CompletableFuture<String>();
    Thread worker =
        Thread.ofVirtual()
            .unstarted(() -> {
              try {
                request.run();
                outcome.complete("answered");
              } catch (ApiException e) {
                outcome.complete(e.reason().equals("NoAnswer") ? "cancelled" : e.reason());
              }
              try {
                Thread.sleep(Duration.ofMinutes(1));
              } catch (InterruptedException _) {
                workers.remove(Thread.currentThread());
              }
            });
    workers.add(worker);
    worker.start();
    return outcome;
  }
}
