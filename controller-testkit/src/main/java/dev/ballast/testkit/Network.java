package dev.ballast.testkit;

import com.sun.net.httpserver.HttpExchange;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.LoopbackServer;
import dev.ballast.cluster.User;
import dev.ballast.cluster.Waiting;
import dev.ballast.testkit.Fault.Effect;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/**
 * The proxy between the controllers and the API server. It records their requests, and injects
 * faults. The test's own calls and the simulated nodes bypass it. A watch's resource is a plural
 * such as {@code pods}, or {@code *} for all.
 */
public final class Network {
  /** As the server says it: the watch opens, and its only event is the error. */
  private static final String GONE =
      """
      {"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", \
      "code": 410, "reason": "Expired", "message": "too old resource version"}}
      """;

  /** Sends a write on, or throws to hang up. */
  interface Checkpoint {
    Response pass(Relay write) throws IOException;
  }

  private final LocalCluster cluster;
  private final OkHttpClient http;
  private final LoopbackServer server;
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final Set<Relay> open = ConcurrentHashMap.newKeySet();
  private final Set<String> expiredPaths = ConcurrentHashMap.newKeySet();
  private final AtomicLong arrivals = new AtomicLong();
  private final ConcurrentSkipListMap<Long, Request> log = new ConcurrentSkipListMap<>();

  private volatile Checkpoint checkpoint = Relay::send;
  private volatile CompletableFuture<?> release = CompletableFuture.completedFuture(null);

  Network(LocalCluster cluster) {
    this.cluster = cluster;
    http =
        cluster.http().newBuilder().retryOnConnectionFailure(false).followRedirects(false).build();
    server = cluster.serve(this::handle);
  }

  /** A kubeconfig that leads through this proxy, for a controller in another process. */
  public Path kubeconfig(User user) {
    return cluster.kubeconfig(user, server.url());
  }

  /** Every request so far, in the order of arrival. */
  public List<Request> requests() {
    return List.copyOf(log.values());
  }

  /** The requests so far that are {@linkplain Request#isWrite writes}, accepted or not. */
  public List<Request> writes() {
    return log.values().stream().filter(Request::isWrite).toList();
  }

  /** Empties the record. */
  public void forget() {
    log.clear();
  }

  /** Answers with this status in place of the server. A 429 has {@code Retry-After: 1}. */
  public Fault refuse(int code, Predicate<Request> target) {
    return inject(new Effect.Refuse(code), target);
  }

  /** Holds a request for so long and then delivers it, even if its sender has given up. */
  public Fault delay(Duration time, Predicate<Request> target) {
    return inject(new Effect.Delay(time), target);
  }

  /** Closes the connection without delivering the request. */
  public Fault hangUp(Predicate<Request> target) {
    return inject(new Effect.HangUp(), target);
  }

  /** Delivers the request, and closes the connection in place of its reply. */
  public Fault loseReply(Predicate<Request> target) {
    return inject(new Effect.LoseReply(), target);
  }

  /** Breaks every open connection and hangs up on new ones, as a dead server does. */
  public Fault outage() {
    Fault fault = hangUp(_ -> true);
    open.forEach(Relay::cut);
    return fault;
  }

  /** The open watches stay connected, but never deliver again. New ones work. */
  public void stallWatches(String resource) {
    watches(resource).forEach(Relay::stall);
  }

  /** Breaks the open watches. */
  public void dropWatches(String resource) {
    watches(resource).forEach(Relay::cut);
  }

  /** Breaks the open watches. Resuming one gets 410 Gone, until its resource is listed again. */
  public void expireWatches(String resource) {
    watches(resource).forEach(watch -> expiredPaths.add(watch.request().uri().getPath()));
    dropWatches(resource);
  }

  /** Ends every {@link Fault}. A stalled watch stays stalled. */
  public void heal() {
    faults.clear();
  }

  void checkWritesAt(Checkpoint checkpoint) {
    this.checkpoint = checkpoint;
  }

  /** Every watch, open or to come, keeps its events until {@link #releaseWatches}. */
  void holdWatches() {
    if (!holdsWatches()) {
      release = new CompletableFuture<>();
    }
  }

  boolean holdsWatches() {
    return !release.isDone();
  }

  void releaseWatches() {
    release.complete(null);
  }

  boolean isWriting() {
    return open.stream().anyMatch(relay -> relay.request().isWrite());
  }

  private Stream<Relay> watches(String resource) {
    return open.stream()
        .filter(relay -> relay.request().verb().equals("watch"))
        .filter(relay -> resource.equals("*") || relay.request().resource().equals(resource));
  }

  private Fault inject(Effect effect, Predicate<Request> target) {
    var fault = new Fault(effect, target);
    faults.add(fault);
    return fault;
  }

  private void handle(HttpExchange exchange) throws IOException {
    String token = exchange.getRequestHeaders().getFirst("Authorization");
    Request request =
        Request.of(
            exchange.getRequestMethod(),
            exchange.getRequestURI(),
            Objects.requireNonNullElse(token, ""));
    long number = arrivals.incrementAndGet();
    log.put(number, request);
    byte[] body = exchange.getRequestBody().readAllBytes();

    boolean replyLost = false;
    for (Fault fault : faults) {
      if (!fault.strikes(request)) {
        continue;
      }
      switch (fault.effect()) {
        case Effect.Delay(Duration time) -> Waiting.pause(time);
        case Effect.LoseReply() -> replyLost = true;
        case Effect.HangUp() -> throw new IOException("hung up on purpose");
        case Effect.Refuse(int code) -> {
          log.replace(number, request.answered(code));
          if (code == 429) {
            exchange.getResponseHeaders().set("Retry-After", "1");
          }
          LoopbackServer.refuse(exchange, code, "refused by the test's network");
          return;
        }
      }
    }

    if (isExpired(request)) {
      log.replace(number, request.answered(410));
      LoopbackServer.reply(exchange, 200, GONE);
      return;
    }
    var relay = new Relay(request, exchange, body, http, cluster.server() + request.uri());
    open.add(relay);
    try (var response = request.isWrite() ? checkpoint.pass(relay) : relay.send()) {
      log.replace(number, request.answered(response.code()));
      if (replyLost) {
        throw new IOException("lost the reply on purpose");
      }
      relay.passBack(response, request.verb().equals("watch") ? () -> release.join() : () -> {});
    } finally {
      open.remove(relay);
    }
  }

  private boolean isExpired(Request request) {
    if (request.verb().equals("list")) {
      expiredPaths.remove(request.uri().getPath());
    }
    return request.verb().equals("watch") && expiredPaths.contains(request.uri().getPath());
  }

  void close() {
    outage();
    releaseWatches();
    server.close();
  }
}
