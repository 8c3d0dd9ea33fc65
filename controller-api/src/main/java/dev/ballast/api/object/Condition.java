package dev.ballast.api.object;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes' standard condition, for the {@code List<Condition> conditions} in a custom resource's
 * status. {@code kubectl wait --for=condition=Ready} reads it.
 *
 * {@snippet :
 * var ready = Condition.of("Ready", true, "Posted", "It is on the board", site.metadata(), now);
 * var status = new Status(ready.setIn(site.status().map(Status::conditions).orElse(null)));
 * }
 *
 * @param type such as {@code Ready}
 * @param status {@code True}, {@code False} or {@code Unknown}
 * @param reason the cause, as one word in CamelCase
 * @param message the cause, for a person
 * @param observedGeneration the generation of the spec that it speaks of
 * @param lastTransitionTime when the status last changed
 */
public record Condition(
    String type,
    String status,
    String reason,
    String message,
    long observedGeneration,
    Instant lastTransitionTime) {

  /** A condition of {@code object} as it is {@code now}. */
  public static Condition of(
      String type, boolean holds, String reason, String message, Metadata object, Instant now) {
    return new Condition(type, holds ? "True" : "False", reason, message, object.generation(), now);
  }

  /**
   * The {@code conditions} with this one in its type's place, or at the end. The time moves only
   * with the status, so setting the same condition again changes nothing and causes no write.
   */
  public List<Condition> setIn(@Nullable List<Condition> conditions) {
    List<Condition> all = new ArrayList<>(conditions == null ? List.of() : conditions);
    if (all.stream().noneMatch(it -> type.equals(it.type))) {
      all.add(this);
    }
    return all.stream().map(it -> type.equals(it.type) ? following(it) : it).toList();
  }

  private Condition following(Condition old) {
    Instant since = status.equals(old.status) ? old.lastTransitionTime : lastTransitionTime;
    return new Condition(type, status, reason, message, observedGeneration, since);
  }
}
