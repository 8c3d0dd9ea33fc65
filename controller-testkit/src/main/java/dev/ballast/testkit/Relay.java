package dev.ballast.testkit;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Set;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;

/** One request on its way through the {@link Network}, and its reply on the way back. */
final class Relay {
  /** Headers that describe one hop. Compression is left out too: it only costs time here. */
  private static final Set<String> PER_HOP =
      Set.of("host", "connection", "content-length", "transfer-encoding", "accept-encoding");

  private final Request request;
  private final HttpExchange exchange;
  private final Call call;
  private volatile boolean stalled;

  Relay(Request request, HttpExchange exchange, byte[] body, OkHttpClient http, String url) {
    this.request = request;
    this.exchange = exchange;
    String method = exchange.getRequestMethod();
    var upstream =
        new okhttp3.Request.Builder()
            .url(url)
            .method(method, method.equals("GET") ? null : RequestBody.create(body, null))
            .header("Accept-Encoding", "identity");
    exchange
        .getRequestHeaders()
        .forEach((name, values) -> {
          if (isEndToEnd(name)) {
            values.forEach(value -> upstream.addHeader(name, value));
          }
        });
    call = http.newCall(upstream.build());
  }

  private static boolean isEndToEnd(String header) {
    return !PER_HOP.contains(header.toLowerCase(Locale.ROOT));
  }

  Request request() {
    return request;
  }

  Response send() throws IOException {
    return call.execute();
  }

  void passBack(Response response, Runnable beforeEachPart) throws IOException {
    response.headers().names().stream()
        .filter(Relay::isEndToEnd)
        .forEach(name -> exchange.getResponseHeaders().put(name, response.headers(name)));
    exchange.sendResponseHeaders(response.code(), 0);
    InputStream in = response.body().byteStream();
    OutputStream out = exchange.getResponseBody();
    out.flush();
    byte[] buffer = new byte[16 * 1024];
    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
      beforeEachPart.run();
      if (!stalled) {
        out.write(buffer, 0, length);
        out.flush();
      }
    }
    // Not in a finally block: a reply that broke off must not get a proper ending.
    out.close();
  }

  void stall() {
    stalled = true;
  }

  void cut() {
    call.cancel();
  }
}
