package dev.ballast.support;

import dev.ballast.api.client.ApiException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** Sends requests in parallel batches. A request gives no result if there was nothing to do. */
public final class SlowStart {
  private SlowStart() {}

  /**
   * What a run achieved.
   *
   * @param results of the requests that worked, in their order
   * @param error what ended the run early. Of several, a failure goes before a conflict.
   */
  public record Sent<R>(List<R> results, Optional<RuntimeException> error) {}

  /**
   * Sends batches of 1, 2, 4 and so on until one has an error, so that a refusal which would hit
   * them all costs one request.
   *
   * @param stillWanted caps each batch, since the owner may change while the last one is under way
   */
  public static <I, R> Sent<R> inBatches(
      List<I> items, IntSupplier stillWanted, Function<I, Optional<R>> request) {
    List<R> results = new ArrayList<>();
    for (int next = 0, batch = 1; next < items.size(); batch *= 2) {
      int size = Math.min(Math.min(batch, items.size() - next), stillWanted.getAsInt());
      if (size <= 0) {
        break;
      }
      Sent<R> sent = atOnce(items.subList(next, next + size), request);
      results.addAll(sent.results());
      if (sent.error().isPresent()) {
        return new Sent<>(results, sent.error());
      }
      next += size;
    }
    return new Sent<>(results, Optional.empty());
  }

  /** Sends one batch, and waits for all of it. */
  public static <I, R> Sent<R> atOnce(List<I> items, Function<I, Optional<R>> request) {
    List<Future<Optional<R>>> replies;
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      replies = items.stream().map(item -> threads.submit(() -> request.apply(item))).toList();
    }
    List<R> results = new ArrayList<>();
    List<RuntimeException> errors = new ArrayList<>();
    for (var reply : replies) {
      switch (reply.state()) {
        case SUCCESS -> reply.resultNow().ifPresent(results::add);
        case FAILED ->
            errors.add(
                reply.exceptionNow() instanceof RuntimeException e
                    ? e
                    : new IllegalStateException(reply.exceptionNow()));
        case CANCELLED, RUNNING -> errors.add(new CancellationException("the term is ending"));
      }
    }
    return new Sent<>(results, errors.stream().max(Comparator.comparing(SlowStart::isFailure)));
  }

  /** Whether the user should hear of an error. A conflict only asks for another look. */
  public static boolean isFailure(RuntimeException error) {
    return error instanceof ApiException refusal && !refusal.isConflict();
  }
}
