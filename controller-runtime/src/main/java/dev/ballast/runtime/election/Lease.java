package dev.ballast.runtime.election;

import dev.ballast.api.object.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Lease in upstream's format. Changes keep every field that they do not concern. */
public record Lease(Json json) {
  private static final List<String> LAST_VERSIONS =
      List.of("metadata", "annotations", "ballast.dev/last-versions");
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

  /** A Lease that the server does not have. */
  static Lease absent(String name) {
    return new Lease(
        Json.of(
            Map.of(
                "apiVersion",
                "coordination.k8s.io/v1",
                "kind",
                "Lease",
                "metadata",
                Map.of("name", name))));
  }

  /** Who holds it; empty if it was released or does not exist. */
  public String holder() {
    return json.at("spec", "holderIdentity").text();
  }

  /** Whether the server has it. */
  public boolean exists() {
    return json.at("metadata", "resourceVersion").exists();
  }

  Duration duration() {
    return Duration.ofSeconds(json.at("spec", "leaseDurationSeconds").number(0));
  }

  /** What a renewal changes. A label added by somebody else is no sign of life. */
  Json record() {
    return json.at("spec");
  }

  /** Acquired or renewed. Either erases the last versions, which the next write outdates. */
  Lease heldBy(String identity, Duration duration, Instant now) {
    Json spec =
        record()
            .with("holderIdentity", identity)
            .with("leaseDurationSeconds", Math.ceilDiv(duration.toMillis(), 1000))
            .with("renewTime", MICROSECONDS.format(now));
    if (!holder().equals(identity)) {
      spec =
          spec.with("acquireTime", MICROSECONDS.format(now))
              .with("leaseTransitions", exists() ? transitions() + 1 : 0);
    }
    return new Lease(json.with("spec", spec).with(LAST_VERSIONS, null));
  }

  Lease released(Optional<Map<String, Long>> versions, Instant now) {
    Json spec =
        record()
            .with("holderIdentity", "")
            .with("leaseDurationSeconds", 1)
            .with("renewTime", MICROSECONDS.format(now));
    String note =
        versions
            .map(last ->
                Json.of(
                        Map.of(
                            "transitions",
                            transitions(),
                            "released",
                            spec.at("renewTime").text(),
                            "versions",
                            last))
                    .toString())
            .orElse(null);
    return new Lease(json.with("spec", spec).with(LAST_VERSIONS, note));
  }

  /**
   * The versions that the last holder left. They carry its transition count and the time of its
   * release, because the stock manager leaves an older leader's in place.
   */
  Optional<Map<String, Long>> lastVersions() {
    try {
      Json note = Json.parse(json.at(LAST_VERSIONS.toArray(String[]::new)).text());
      Json released = note.at("released");
      if (!holder().isEmpty()
          || (released.exists() && !released.equals(record().at("renewTime")))
          || note.at("transitions").number(-1) != transitions()
          || !note.at("versions").exists()) {
        return Optional.empty();
      }
      var versions = new HashMap<String, Long>();
      note.at("versions").fields().forEach((resource, at) -> versions.put(resource, at.number(0)));
      return Optional.of(versions);
    } catch (IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  private long transitions() {
    return json.at("spec", "leaseTransitions").number(0);
  }
}
