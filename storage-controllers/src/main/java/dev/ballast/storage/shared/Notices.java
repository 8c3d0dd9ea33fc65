package dev.ballast.storage.shared;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Tells objects of one kind about a state that lasts. Each notice is recorded once, however often
 * its object is reconciled, and again before the API server's hour for events is over.
 *
 * @param <T> the form of the objects
 */
public final class Notices<T> {
  private static final Duration REMINDER = Duration.ofMinutes(30);

  private final Kind<T> kind;
  private final Events events;
  private final InstantSource clock;
  private final Memory<Map<Notice, Instant>> reminders;

  /** For a kind that the controller has declared. */
  public Notices(Kind<T> kind, Term term) {
    this.kind = kind;
    this.events = term.events();
    this.clock = term.clock();
    this.reminders = term.memory(kind, ConcurrentHashMap::new);
  }

  /** Records a notice unless it is still fresh, and says when to repeat it. */
  public Result tell(T object, Notice notice) {
    Instant now = clock.instant();
    Map<Notice, Instant> due = reminders.of(kind.metadata(object));
    due.values().removeIf(time -> !time.isAfter(now));
    Instant next = now.plus(REMINDER);
    Instant earlier = due.putIfAbsent(notice, next);
    if (earlier != null) {
      return Result.againAt(earlier);
    }
    if (notice.warning()) {
      events.warning(kind, object, notice.reason(), notice.message());
    } else {
      events.normal(kind, object, notice.reason(), notice.message());
    }
    return Result.againAt(next);
  }

  /** Does some work for an object, and warns it if a request fails. The failure is thrown on. */
  public Result reportingFailure(T object, String reason, Supplier<Result> work) {
    try {
      return work.get();
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isNotFound() && !e.isAlreadyExists()) {
        tell(object, Notice.warning(reason, e.getMessage()));
      }
      throw e;
    }
  }

  /** The same, for work that is done once it succeeds. */
  public Result attempt(T object, String reason, Runnable work) {
    return reportingFailure(
        object,
        reason,
        () -> {
          work.run();
          return Result.done();
        });
  }
}
