package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.runtime.connection.StubServer.Answer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;
import org.junit.jupiter.api.Test;

class ConnectionTest extends ConnectionFixture {
  @Test
  void compressionCanBeSwitchedOff() throws IOException {
    assertThat(call(open(TRUSTED, "")).headers().get("Accept-Encoding")).containsExactly("gzip");
    assertThat(
            call(open(TRUSTED + ", disable-compression: true", ""))
                .headers()
                .get("Accept-Encoding"))
        .containsExactly("identity");
  }

  @Test
  void aStreamThatTheServerRefusedUnreadIsSentAgain() throws IOException {
    var refusals =
        new ArrayDeque<IOException>(
            List.of(
                new StreamResetException(ErrorCode.REFUSED_STREAM),
                new ConnectionShutdownException(),
                new StreamResetException(ErrorCode.INTERNAL_ERROR)));
    OkHttpClient goingAway =
        open(TRUSTED, "token: t")
            .http()
            .newBuilder()
            .addInterceptor(_ -> {
              throw refusals.remove();
            })
            .build();
    var create = new Request.Builder().url(connection.server()).post(RequestBody.EMPTY).build();

    assertThatThrownBy(() -> goingAway.newCall(create).execute())
        .hasMessageContaining("INTERNAL_ERROR");
  }

  @Test
  void aWriteWhoseReplyIsLostIsNotSentAgain() throws IOException {
    call(open(TRUSTED, "token: t"));
    server.answers = _ -> new Answer(0, Map.of());

    assertThatThrownBy(() -> call(connection)).isInstanceOf(IOException.class);
    assertThat(server.seen).hasSize(2);
  }

  @Test
  void theKubeconfigsProxyIsAskedForATunnel() throws Exception {
    try (var proxy = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      var firstLine =
          new FutureTask<>(() -> {
            try (Socket client = proxy.accept()) {
              return new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                  .readLine();
            }
          });
      Thread.startVirtualThread(firstLine);
      open(TRUSTED + ", proxy-url: 'http://127.0.0.1:" + proxy.getLocalPort() + "'", "");

      assertThatThrownBy(() -> call(connection)).isInstanceOf(IOException.class);
      assertThat(server.seen).isEmpty();
      assertThat(firstLine.get()).startsWith("CONNECT 127.0.0.1:" + connection.server().port());
    }
  }
}
