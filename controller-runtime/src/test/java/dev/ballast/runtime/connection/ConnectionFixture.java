package dev.ballast.runtime.connection;

import dev.ballast.api.object.Json;
import dev.ballast.runtime.connection.StubServer.Seen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A connection to a stub server, with a kubeconfig and a clock that the test controls. */
abstract class ConnectionFixture {
  static final String TRUSTED = "certificate-authority: ca.crt";
  static final String PAIR = "client-certificate: me.crt, client-key: me.key";

  @TempDir Path folder;
  private final AtomicLong nanos = new AtomicLong();
  StubServer server;
  Connection connection;

  @BeforeEach
  void start() throws Exception {
    server = new StubServer("127.0.0.1");
  }

  @AfterEach
  void stop() {
    if (connection != null) {
      connection.close();
    }
    server.close();
  }

  Connection open(String cluster, String user) throws IOException {
    var options = Connection.Options.of(server.kubeconfig(folder, cluster, user));
    connection = Connection.open(options, new ProfileSource(Map.of(), folder), nanos::get);
    return connection;
  }

  Seen call(Connection as) throws IOException {
    var api = new JsonApi(as, Duration.ofSeconds(60));
    api.create(api.url("api"), Json.EMPTY);
    return server.seen.getLast();
  }

  void pass(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  void savePair(String certificate, String key) throws IOException {
    Files.writeString(folder.resolve("me.crt"), certificate);
    Files.writeString(folder.resolve("me.key"), key);
    pass(Duration.ofSeconds(10));
  }
}
