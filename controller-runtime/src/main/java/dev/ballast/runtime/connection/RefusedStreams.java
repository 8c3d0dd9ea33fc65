package dev.ballast.runtime.connection;

import java.io.IOException;
import okhttp3.Interceptor;
import okhttp3.Response;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;

/**
 * Sends again a request that the server refused unread, as it does after GOAWAY. HTTP/2 promises
 * that nothing was done with it. OkHttp's own retries are off, because they also repeat a write
 * whose reply was lost.
 */
final class RefusedStreams implements Interceptor {
  private static final int ATTEMPTS = 20;

  @Override
  public Response intercept(Chain chain) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return chain.proceed(chain.request());
      } catch (IOException e) {
        if (attempt == ATTEMPTS || !wasUnread(e)) {
          throw e;
        }
      }
    }
  }

  private static boolean wasUnread(IOException failure) {
    return failure instanceof ConnectionShutdownException
        || (failure instanceof StreamResetException reset
            && reset.errorCode == ErrorCode.REFUSED_STREAM);
  }
}
