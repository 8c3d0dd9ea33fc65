package dev.ballast.assembly.explain;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Everything that {@code ballast explain} found. Its components are the fields of {@code -o json}.
 *
 * @param kind the object's kind
 * @param namespace its namespace
 * @param name its name
 * @param verdict how it is doing
 * @param problems its root causes; for a namespace, those of all that is in it
 * @param advice what to do
 * @param details the evidence from its own module
 * @param related the autoscalers, budgets and the like that apply to it
 * @param events its latest events, oldest first
 * @param forbidden what the user was not allowed to read
 * @param errors what could not be read for another reason
 */
record Report(
    String kind,
    String namespace,
    String name,
    String verdict,
    List<Problem> problems,
    List<String> advice,
    List<Line> details,
    List<Line> related,
    List<RecentEvent> events,
    List<String> forbidden,
    List<String> errors) {

  /** Only a failure to explain the object itself ends the command. The rest is reported. */
  static Report gather(
      Explainer explainer, Key key, List<Explainer> all, Reader server, Instant now) {
    var evidence = new Evidence(new Snapshot(server, key.namespace(), false));
    Explanation explanation = explainer.explain(evidence, key, now);
    Overview found =
        explainer.type().equals(Kinds.NAMESPACE.type())
            ? Overview.ofScope(
                Overview.kindsIn(key.name(), all), server, key.name(), Selector.EVERYTHING, now)
            : Overview.gather(List.of(explainer), evidence, key, Selector.EVERYTHING, now);
    List<String> errors = new ArrayList<>(found.errors());
    List<Line> related = new ArrayList<>();
    if (!explanation.podLabels().isEmpty()) {
      for (Explainer other : all) {
        related.addAll(
            attempt(
                other.type().toString(),
                () -> other.concerning(evidence, explainer.type(), key, explanation.podLabels()),
                errors));
      }
    }
    List<RecentEvent> events =
        attempt("events", () -> RecentEvent.about(explainer.type(), key, evidence), errors);
    return new Report(
        explainer.type().kind(),
        key.namespace(),
        key.name(),
        explanation.verdict(),
        found.problems(),
        explanation.advice(),
        explanation.details(),
        related,
        events,
        Stream.concat(evidence.refusals().stream(), found.forbidden().stream()).distinct().toList(),
        errors);
  }

  private static <T> List<T> attempt(String what, Supplier<List<T>> read, List<String> errors) {
    try {
      return read.get();
    } catch (RuntimeException e) {
      // The evidence has noted a refusal already.
      if (!(e instanceof ApiException api && api.code() == 403)) {
        errors.add(what + ": " + e.getMessage());
      }
      return List.of();
    }
  }
}
