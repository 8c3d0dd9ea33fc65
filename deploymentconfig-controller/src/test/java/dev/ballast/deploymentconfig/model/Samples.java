package dev.ballast.deploymentconfig.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** DeploymentConfigs for tests, written as YAML. */
public final class Samples {
  private Samples() {}

  public static List<Json> documents(String yaml) {
    try {
      return Manifests.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Json yaml(String flow) {
    return documents("value: " + flow).getFirst().at("value");
  }

  /** A DeploymentConfig named web, with {@code fields} laid over its spec. */
  public static Json config(String fields) {
    Json config =
        documents(
                """
                apiVersion: apps.openshift.io/v1
                kind: DeploymentConfig
                metadata: {name: web, namespace: shop, uid: u1, generation: 1}
                spec:
                  replicas: 4
                  template:
                    metadata: {labels: {app: web}}
                    spec: {containers: [{name: app, image: "app:1"}]}
                """)
            .getFirst();
    return with(config, fields);
  }

  public static Json with(Json config, String fields) {
    for (var field : yaml("{" + fields + "}").fields().entrySet()) {
      config = config.with(List.of(("spec." + field.getKey()).split("\\.")), field.getValue());
    }
    return config;
  }
}
