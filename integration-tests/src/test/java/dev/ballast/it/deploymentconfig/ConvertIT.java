package dev.ballast.it.deploymentconfig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Outcome;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ConvertIT {
  private static final String TEMPLATE =
      """
      apiVersion: v1
      kind: Template
      metadata: {name: orders}
      parameters:
      - {name: NAME, required: true}
      - {name: REPLICAS, value: "2"} # one in each zone
      objects:
      - apiVersion: v1
        kind: DeploymentConfig
        metadata:
          name: ${NAME}
        spec:
          replicas: ${{REPLICAS}}
          selector: &labels
            app: ${NAME}
          triggers:
          - type: ImageChange
            imageChangeParams: {containerNames: [app], from: {name: "${NAME}:prod"}}
          template:
            metadata:
              labels: *labels
            spec:
              containers: [{name: app, image: " "}]
      """;

  @RegisterExtension final TestCluster cluster = new TestCluster();

  /** Through the binary, where the module must find the YAML parser among the host's exports. */
  @Test
  void anOldTemplateIsRewrittenIntoOneThatOcAndTheServerTake(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("orders.yaml"), TEMPLATE);
    Files.writeString(
        folder.resolve("images.txt"), "\uFEFF# for production\r\n${NAME}:prod=r/${NAME}:7\r\n");

    Outcome converted =
        cluster.shell(
            Path.of(System.getProperty("ballast.binary")),
            "",
            "dc",
            "convert",
            "--in-place",
            "--image-file=" + folder.resolve("images.txt"),
            "-f",
            folder.toString());

    assertThat(converted.err()).endsWith("1 converted, 0 refused, 1 needing a look\n");
    assertThat(file).content().contains("# one in each zone", "<<: *labels");
    cluster.apply(
        cluster.client("oc", "process", "--local", "-f", file.toString(), "NAME=orders").output());
    var spec = cluster.get(Kinds.DEPLOYMENT, "orders").getSpec();
    assertThat(spec.getReplicas()).isEqualTo(2);
    assertThat(spec.getTemplate().getSpec().getContainers(0).getImage()).isEqualTo("r/orders:7");
  }
}
