package dev.ballast.storage.shared;

import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;

/** Runs pieces of work that do not depend on each other, so that one that fails stops no other. */
public final class Attempts {
  private static final int AT_ONCE = 8;

  private Attempts() {}

  /** Tries each item, some at once. Then throws a failure, or returns the soonest result. */
  public static <T> Result each(Collection<T> items, Function<T, Result> work) {
    if (items.size() <= 1) {
      return items.stream().map(work).findAny().orElse(Result.done());
    }
    List<Supplier<Result>> outcomes =
        items.stream()
            .gather(Gatherers.mapConcurrent(AT_ONCE, item -> attempt(item, work)))
            .toList();
    return outcomes.stream().map(Supplier::get).reduce(Result.done(), Result::or);
  }

  /** The same, for steps that differ. */
  public static Result all(List<Supplier<Result>> steps) {
    return each(steps, Supplier::get);
  }

  private static <T> Supplier<Result> attempt(T item, Function<T, Result> work) {
    try {
      Result result = work.apply(item);
      return () -> result;
    } catch (ApiException e) {
      return () -> {
        throw e;
      };
    }
  }
}
