package dev.ballast.api.command;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.RootCause;
import dev.ballast.api.triage.Triage;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Answers {@code ballast explain} for one kind. It only reads, and needs no running manager. */
public interface Explainer {
  /** The kind. Its name and plural, with or without the group, work on the command line. */
  ResourceType type();

  /** Its short names, such as {@code deploy}. */
  List<String> shortNames();

  /**
   * Explains one object. The report adds its recent events, and what could not be read.
   *
   * @throws CommandException if there is no such object
   */
  Explanation explain(Evidence evidence, Key key, Instant now);

  /** Lines about the objects of this kind that apply to another module's workload. */
  default List<Explanation.Line> concerning(
      Evidence evidence, ResourceType type, Key workload, Map<String, String> podLabels) {
    return List.of();
  }

  /**
   * The unhealthy objects of this kind, among those that were asked about. By default an object is
   * unhealthy if its explanation has advice.
   */
  default List<Finding> triage(Triage triage) {
    return triage.each(
        Kind.metadataOnly(type()),
        object -> {
          Explanation said;
          try {
            said = explain(triage.evidence(), object.key(), triage.now());
          } catch (CommandException _) {
            return List.of(); // It has gone since it was listed.
          }
          return said.advice().stream()
              .limit(1)
              .map(advice ->
                  new Finding(
                      Finding.Severity.DEGRADED,
                      type(),
                      object,
                      "",
                      RootCause.of(said.verdict(), advice)))
              .toList();
        });
  }

  /**
   * Whether the triage of a whole namespace or cluster covers this kind. If not, it must be named.
   */
  default boolean joinsTriage() {
    return true;
  }
}
