package dev.ballast.runtime.connection;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.SocketFactory;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/**
 * Checks each {@link Clearance}, as a network interceptor and as the maker of sockets.
 *
 * <p>The interceptor alone is not enough. Past it, requests queue for their turn on the one HTTP/2
 * connection, and a busy process that is frozen usually has some in that queue.
 */
final class Departures extends SocketFactory implements Interceptor {
  private record Leaving(Request request, int localPort, Clearance clearance) {}

  private final Set<Leaving> leaving = ConcurrentHashMap.newKeySet();

  @Override
  public Response intercept(Chain chain) throws IOException {
    Request request = chain.request();
    Clearance clearance = request.tag(Clearance.class);
    RequestBody body = request.body();
    okhttp3.Connection connection = chain.connection();
    if (clearance == null || connection == null) {
      return chain.proceed(request);
    }
    clearance.onDeparture().run();
    var entry = new Leaving(request, connection.socket().getLocalPort(), clearance);
    leaving.add(entry);
    try {
      boolean shared = connection.protocol() == Protocol.HTTP_2;
      RequestBody watched = shared && body != null ? new WatchedBody(body, entry) : body;
      return chain.proceed(request.newBuilder().method(request.method(), watched).build());
    } finally {
      leaving.remove(entry);
    }
  }

  @Override
  public Socket createSocket() {
    return new CheckedSocket();
  }

  @Override
  public Socket createSocket(String host, int port) throws SocketException {
    throw onlyUnconnected();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws SocketException {
    throw onlyUnconnected();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws SocketException {
    throw onlyUnconnected();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws SocketException {
    throw onlyUnconnected();
  }

  private static SocketException onlyUnconnected() {
    return new SocketException("OkHttp connects its sockets itself");
  }

  /**
   * Once the body has left it is too late to check, and a refusal would only hurt other streams.
   */
  private final class WatchedBody extends RequestBody {
    private final RequestBody body;
    private final Leaving entry;

    WatchedBody(RequestBody body, Leaving entry) {
      this.body = body;
      this.entry = entry;
    }

    @Override
    public @Nullable MediaType contentType() {
      return body.contentType();
    }

    @Override
    public long contentLength() throws IOException {
      return body.contentLength();
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      body.writeTo(sink);
      sink.close(); // This ends the stream and flushes the connection.
      leaving.remove(entry);
    }
  }

  private final class CheckedSocket extends Socket {
    @Override
    public OutputStream getOutputStream() throws IOException {
      return new FilterOutputStream(super.getOutputStream()) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          check();
          out.write(bytes, offset, length);
        }
      };
    }

    private void check() throws IOException {
      try {
        for (Leaving entry : leaving) {
          if (entry.localPort() == getLocalPort()) {
            entry.clearance().onTheWire().run();
          }
        }
      } catch (RuntimeException refusal) {
        close();
        throw new SocketException(refusal.getMessage());
      }
    }
  }
}
