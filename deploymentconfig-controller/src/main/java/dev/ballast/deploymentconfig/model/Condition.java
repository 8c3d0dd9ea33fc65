package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A condition as it should be.
 *
 * @param gist what a stored message must contain to count as saying the same
 */
public record Condition(String type, String status, String reason, String message, String gist) {
  public static final String AVAILABLE = "Available";
  public static final String PROGRESSING = "Progressing";
  public static final String NEEDS_OPENSHIFT = "NeedsOpenShift";

  public static Condition of(String type, String status, Obstacle obstacle) {
    return new Condition(type, status, obstacle.reason(), obstacle.message(), obstacle.message());
  }

  /** A {@code Progressing} condition about one revision. */
  public static Condition progressing(String status, String reason, String revision, String news) {
    String name = "\"" + revision + "\"";
    return new Condition(
        PROGRESSING, status, reason, "replication controller " + name + " " + news, name);
  }

  /** The stored condition of a type; it does not exist if there is none. */
  public static Json find(Json status, String type) {
    return all(status).stream().filter(it -> isOf(type, it)).findFirst().orElse(Json.of(null));
  }

  public static Json remove(Json status, String type) {
    return status.with("conditions", all(status).stream().filter(it -> !isOf(type, it)).toList());
  }

  /** Stores this condition. One that says the same keeps its times, unless {@code renew} is set. */
  public Json storeIn(Json parent, Instant now, boolean renew) {
    Json old = find(parent, type);
    boolean sameStatus = old.at("status").text().equals(status);
    if (!renew
        && sameStatus
        && old.at("reason").text().equals(reason)
        && old.at("message").text().contains(gist)) {
      return parent;
    }
    Json next =
        Json.EMPTY
            .with("type", type)
            .with("status", status)
            .with("reason", reason.isEmpty() ? null : reason)
            .with("message", message)
            .with("lastUpdateTime", now)
            .with("lastTransitionTime", sameStatus ? old.at("lastTransitionTime") : now);
    Stream<Json> conditions =
        old.exists()
            ? all(parent).stream().map(it -> isOf(type, it) ? next : it)
            : Stream.concat(all(parent).stream(), Stream.of(next));
    return parent.with("conditions", conditions.toList());
  }

  private static List<Json> all(Json status) {
    return status.at("conditions").list();
  }

  private static boolean isOf(String type, Json condition) {
    return condition.at("type").text().equals(type);
  }
}
