package dev.ballast.support;

import dev.ballast.api.Events;
import dev.ballast.api.object.Kind;
import java.util.List;
import java.util.Optional;

/**
 * What came of a run of {@link PodRequests}.
 *
 * @param pods the names of the pods that were created or deleted
 * @param error what ended the run early
 * @param failure the error as the user should read it; empty for a conflict. It lacks generated
 *     names, so that each attempt says the same.
 */
public record PodOutcome(
    PodAction action,
    List<String> pods,
    Optional<RuntimeException> error,
    Optional<String> failure) {
  private static final int NAMED = 10;

  /** Records {@code SuccessfulCreate} and {@code FailedCreate}, or their like for deletes. */
  public <T> PodOutcome report(Events events, Kind<T> kind, T owner) {
    reportSuccess(events, kind, owner);
    failure.ifPresent(
        it -> events.warning(kind, owner, action.failureReason, action.failurePrefix + it));
    return this;
  }

  /** Records one event for all the pods, such as "Created pods: web-2x8kq, web-7nd4z". */
  public <T> void reportSuccess(Events events, Kind<T> kind, T owner) {
    if (pods.isEmpty()) {
      return;
    }
    int named = Math.min(pods.size(), NAMED);
    String message =
        action.successVerb
            + (pods.size() == 1 ? " pod: " : " pods: ")
            + String.join(", ", pods.subList(0, named))
            + (named < pods.size() ? " and " + (pods.size() - named) + " more" : "");
    events.normal(kind, owner, action.successReason, message);
  }

  /** Throws the error, if there was one, so that the owner backs off. */
  public void rethrow() {
    if (error.isPresent()) {
      throw error.get();
    }
  }
}
