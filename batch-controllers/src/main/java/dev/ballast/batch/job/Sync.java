package dev.ballast.batch.job;

import dev.ballast.api.Result;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one reconcile has done so far. An error is kept, so that the steps after it still run. */
final class Sync {
  static final String PODS_CREATED = "pods_created";
  static final String PODS_DELETED = "pods_deleted";

  final Instant began;

  /** The {@code action} label of its metrics. */
  String action = "tracking";

  Result again = Result.done();
  @Nullable RuntimeException error;

  Sync(Instant began) {
    this.began = began;
  }

  void wakeAt(Optional<Instant> time) {
    time.ifPresent(it -> again = again.or(Result.againAt(it)));
  }

  /** Keeps the first error, since a later one may only follow from it. */
  void note(Optional<RuntimeException> failure) {
    if (error == null) {
      error = failure.orElse(null);
    }
  }
}
