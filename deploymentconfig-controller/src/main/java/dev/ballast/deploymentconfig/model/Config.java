package dev.ballast.deploymentconfig.model;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A DeploymentConfig, which may be invalid.
 *
 * @param spec empty if it is invalid
 * @param obstacle why no rollout can start
 */
public record Config(
    Json json, Metadata metadata, Optional<Spec> spec, Optional<Obstacle> obstacle) {
  public static final ResourceType TYPE =
      new ResourceType("apps.openshift.io", "v1", "DeploymentConfig", "deploymentconfigs", true);
  public static final Kind<Json> KIND = Kind.json(TYPE);

  public static Config of(Json json) {
    Metadata metadata = Metadata.of(json);
    try {
      Spec spec = Spec.of(json);
      return new Config(json, metadata, Optional.of(spec), Obstacle.blocking(spec));
    } catch (IllegalArgumentException e) {
      Obstacle invalid = Obstacle.invalid(String.valueOf(e.getMessage()));
      return new Config(json, metadata, Optional.empty(), Optional.of(invalid));
    }
  }

  /** Reads one for a command. */
  public static Optional<Config> find(Reader reader, Key key) {
    try {
      return reader.get(KIND, key).map(Config::of);
    } catch (ApiException e) {
      if (e.isNotFound()) {
        throw new CommandException("this cluster does not serve " + TYPE);
      }
      throw e;
    }
  }

  public static CommandException notFound(Key key) {
    return new CommandException(
        "there is no DeploymentConfig " + key.name() + " in namespace " + key.namespace());
  }

  public Config blockedBy(Obstacle refusal) {
    return new Config(json, metadata, spec, Optional.of(refusal));
  }

  public String name() {
    return metadata.name();
  }

  public Json status() {
    return json.at("status");
  }

  public long latestVersion() {
    return status().at("latestVersion").plain() instanceof Long version ? Math.max(0, version) : 0;
  }

  public long observedGeneration() {
    return status().at("observedGeneration").number(0);
  }

  /** Whether the controller has acted on this spec. */
  public boolean isObserved() {
    return observedGeneration() == metadata.generation();
  }

  public String latestName() {
    return name() + "-" + latestVersion();
  }

  public int replicas() {
    return json.at("spec", "replicas").integer(0);
  }

  public boolean paused() {
    return json.at("spec", "paused").isTrue();
  }

  /** Selects its ReplicationControllers. */
  public Selector revisions() {
    return Selector.of(Map.of(Names.CONFIG, name()));
  }

  /** {@code labels}, and the one that all of its pods carry. */
  public Map<String, String> labelling(Map<String, String> labels) {
    Map<String, String> all = new LinkedHashMap<>(labels);
    all.put(Names.POD_CONFIG, name());
    return all;
  }
}
