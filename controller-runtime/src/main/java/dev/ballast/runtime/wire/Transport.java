package dev.ballast.runtime.wire;

import dev.ballast.api.client.ApiException;
import dev.ballast.runtime.connection.Connection;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Call;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Okio;

/**
 * Sends requests as one identity. Each has a deadline, honours {@code Retry-After} within it, and
 * fails with {@link ApiException}. Only what cannot have had an effect is repeated.
 */
public final class Transport {
  /** The reason of a failure that used up its deadline. */
  public static final String TIMEOUT = "Timeout";

  /** Told of every attempt. */
  public interface Observer {
    Observer NONE = (_, _, _) -> {};

    /** {@code code} is 0 if there was no answer. */
    void attempted(String method, int code, Duration took);

    /** Called with the cause when an attempt got no answer. */
    default void unanswered(String cause) {}
  }

  @FunctionalInterface
  interface BodyReader<T> {
    T read(ResponseBody body) throws IOException;
  }

  /** What one sender, such as a controller, has in common with the rest of the process. */
  public record Load(String sender, RequestLimit limit, ServerHealth health) {}

  private final Connection connection;
  private final Observer observer;
  private final Runnable throttle;
  private final Load load;
  private final TermCalls calls;

  /** For a sender that is alone. {@code throttle} blocks until the next request may go. */
  public Transport(Connection connection, Observer observer, Runnable throttle) {
    this(
        connection,
        observer,
        throttle,
        new Load("", new RequestLimit(), new ServerHealth(System::nanoTime)),
        new TermCalls());
  }

  /** For one of many senders, whose requests end with {@code calls}. */
  public Transport(
      Connection connection, Observer observer, Runnable throttle, Load load, TermCalls calls) {
    this.connection = connection;
    this.observer = observer;
    this.throttle = throttle;
    this.load = load;
    this.calls = calls;
  }

  /** Sends a request whose reply is one object. */
  public Payload send(Request request) {
    return exchange(request, Envelope::read);
  }

  /** Sends a request, and discards its reply unread. */
  public void sendAndDiscard(Request request) {
    exchange(request, body -> body.source().readAll(Okio.blackhole()));
  }

  <T> T exchange(Request request, BodyReader<T> reader) {
    if (request.isWatch()) {
      return attemptUntilAnswered(request, reader);
    }
    throttle.run();
    Runnable release = load.limit().acquire(load.sender(), request.target(), request.deadline());
    try {
      return attemptUntilAnswered(request, reader);
    } finally {
      release.run();
    }
  }

  private <T> T attemptUntilAnswered(Request request, BodyReader<T> reader) {
    long deadline = System.nanoTime() + request.deadline().toNanos();
    for (int attempt = 1; ; attempt++) {
      Call call = connection.http().newCall(request.toHttp(connection.server()));
      call.timeout().timeout(Math.max(1, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
      request.announce(call);
      Duration wait;
      boolean opened = false;
      calls.began(call);
      try (Response response = open(request, call)) {
        opened = true;
        return reader.read(response.body());
      } catch (ApiException failure) {
        wait =
            failure
                .retryAfter()
                .orElse(Duration.ZERO)
                .multipliedBy(load.health().isSick() ? 1L << attempt : 1);
        if (opened
            || call.isCanceled()
            || !mayRepeat(request, failure, attempt)
            || wait.toNanos() >= deadline - System.nanoTime()) {
          throw failure;
        }
      } catch (IOException e) {
        throw unanswered(e);
      } catch (IllegalArgumentException e) {
        throw new ApiException(502, "MalformedReply", "unreadable reply: " + e.getMessage());
      } finally {
        calls.finished(call);
      }
      pause(wait);
    }
  }

  private static boolean mayRepeat(Request request, ApiException failure, int attempt) {
    boolean read = request.method().equals("GET");
    if (failure.code() == 0) {
      return read && attempt == 1; // A pooled connection may have been closed while idle.
    }
    return attempt < request.attempts()
        && failure.retryAfter().isPresent()
        && (read || failure.code() == 429);
  }

  private Response open(Request request, Call call) {
    long began = System.nanoTime();
    int code = 0;
    try {
      Response response = call.execute();
      code = response.code();
      if (response.isSuccessful()) {
        load.health().answered();
        return response;
      }
      try (response) {
        ApiException refusal = Refusals.of(response);
        load.health().failed(refusal);
        throw refusal;
      }
    } catch (IOException e) {
      ApiException failure = unanswered(e);
      if (!call.isCanceled()) {
        observer.unanswered(failure.getMessage());
      }
      // A deadline cancels its call too.
      if (!call.isCanceled() || failure.reason().equals(TIMEOUT)) {
        load.health().failed(failure);
      }
      throw failure;
    } finally {
      observer.attempted(request.method(), code, Duration.ofNanos(System.nanoTime() - began));
    }
  }

  private ApiException unanswered(IOException cause) {
    String detail =
        cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
    return new ApiException(
        0,
        cause instanceof InterruptedIOException ? TIMEOUT : "NoAnswer",
        "no answer from "
            + connection.server().host()
            + ":"
            + connection.server().port()
            + ": "
            + detail);
  }

  private static void pause(Duration wait) {
    long end = System.nanoTime() + wait.toNanos();
    while (end - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }
}
