package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodCounts;
import io.kubernetes.client.proto.V1.ReplicationController;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** One of a DeploymentConfig's ReplicationControllers, with its pods as they are now. */
public record Revision(
    ReplicationController model,
    Metadata metadata,
    long version,
    Phase phase,
    List<Pod> pods,
    PodCounts counts) {

  /** A rollout's phase. */
  public enum Phase {
    NEW,
    PENDING,
    RUNNING,
    COMPLETE,
    FAILED;

    @Override
    public String toString() {
      return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
  }

  /** Empty if it is being deleted, or its annotations do not say what it is: it is left alone. */
  static Optional<Revision> of(ReplicationController model, List<Pod> pods, Instant now) {
    Metadata metadata = Metadata.of(model.getMetadata());
    String version = model.getMetadata().getAnnotationsOrDefault(Names.VERSION, "");
    String phase = model.getMetadata().getAnnotationsOrDefault(Names.PHASE, "");
    PodCounts counts = PodCounts.of(pods, model.getSpec().getMinReadySeconds(), now);
    return Arrays.stream(Phase.values())
        .filter(it -> it.toString().equals(phase))
        .filter(_ -> version.matches("\\d{1,18}") && !metadata.isDeleting())
        .findFirst()
        .map(it -> new Revision(model, metadata, Long.parseLong(version), it, pods, counts));
  }

  public String name() {
    return metadata.name();
  }

  public int replicas() {
    return model.getSpec().getReplicas();
  }

  /** What it counts for in the surge: pods that exist, or that are about to. */
  public int footprint() {
    return Math.max(replicas(), counts.active());
  }

  /** Available pods that are not about to be deleted. */
  public int available() {
    return Math.min(replicas(), counts.available());
  }

  public boolean ended() {
    return phase == Phase.COMPLETE || phase == Phase.FAILED;
  }

  public boolean cancelled() {
    return annotation(Names.CANCELLED).equalsIgnoreCase("true");
  }

  /** The size that its rollout aims for. */
  public OptionalInt desired() {
    String text = annotation(Names.DESIRED);
    return text.matches("\\d{1,9}") ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
  }

  public Optional<Stage> stage() {
    return Stage.parse(annotation(Names.STAGE));
  }

  public Optional<Instant> started() {
    return time(Names.STARTED);
  }

  /** When a rollout last resized it, or moved it to another stage. Cleared once it is at rest. */
  public Optional<Instant> progressed() {
    return time(Names.PROGRESSED);
  }

  public Causes causes(Instant now) {
    return Causes.of(pods, replicas(), model.getSpec().getMinReadySeconds(), now);
  }

  /** The DeploymentConfig as it was when this revision was made; empty if that is unreadable. */
  public Optional<Config> config() {
    try {
      return Optional.of(Config.of(Json.parse(annotation(Names.ENCODED_CONFIG))));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  public Optional<Spec> spec() {
    return config().flatMap(Config::spec);
  }

  public String annotation(String name) {
    return model.getMetadata().getAnnotationsOrDefault(name, "");
  }

  private Optional<Instant> time(String name) {
    try {
      return Optional.of(annotation(name)).filter(it -> !it.isEmpty()).map(Instant::parse);
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
