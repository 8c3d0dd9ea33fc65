package dev.ballast.deploymentconfig.conversion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagesTest {
  /** One trigger feeds an init container and a container, and a sidecar has none. */
  private static Json config(String image, String params) {
    return Samples.config(
        """
        template.spec.initContainers: [{name: init, image: "%s"}],
        template.spec.containers: [{name: app, image: "%s"}, {name: side, image: "side:1"}],
        triggers: [{type: ConfigChange}, {type: ImageChange, imageChangeParams: {
          containerNames: [init, app], from: {name: "orders:prod", namespace: ci}, %s}}]
        """
            .formatted(image, image, params));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pin                                | orders       | lastTriggeredImage: r/o@sha256:aa | r/o@sha256:aa
          pin                                | r/o@sha256:bb | lastTriggeredImage: r/o@sha256:aa | r/o@sha256:bb
          pin                                | r/o@sha256:bb | automatic: true                  | r/o@sha256:bb
          orders:prod=r/o:7                  | ' '          | automatic: true                   | r/o:7
          orders:prod=r/o:7 triggers pin     | orders       | lastTriggeredImage: r/o@sha256:aa | r/o:7
          orders:prod=a ci/orders:prod=b     | orders       | automatic: true                   | b
          triggers                           | ' '          | automatic: true                   | orders:prod
          triggers other/orders:prod=b       | orders       | automatic: true                   | orders
          """)
  void eachTriggeredContainerGetsItsImage(
      String flags, String image, String params, String wanted) {
    Converted converted = Converted.of(flags, config(image, params));
    Json pod = converted.first().at("spec", "template", "spec");
    assertThat(converted.counts()).as(converted.report()).startsWith("1 converted, 0 refused");
    assertThat(Images.LISTS.stream().flatMap(it -> pod.at(it).list().stream()))
        .map(it -> it.at("image").text())
        .containsExactly(wanted, wanted, "side:1");
  }

  @ParameterizedTest
  @CsvSource({
    "pin, orders",
    "pin, ' '",
    "pin, registry.example/orders:7",
    "'', orders",
    "a:b=c, orders"
  })
  void aPlaceholderIsRefusedWithTheTagAndTheWaysOut(String flags, String image) {
    assertThat(Converted.of(flags, config(image, "lastTriggeredImage: ''")).report().lines())
        .hasSize(2)
        .allSatisfy(it ->
            assertThat(it)
                .contains("refused", "ci/orders:prod", "--image-triggers", "--image=orders:prod="));
  }

  @Test
  void aTriggerThatIsNotAutomaticIsPausedAndEarlierEntriesStay() {
    Json config =
        config("orders", "automatic: false")
            .with(
                List.of("metadata", "annotations", Images.TRIGGERS), "[{\"fieldPath\": \"side\"}]");
    Converted converted = Converted.of("triggers", config);
    assertThat(
            Json.parse(converted.first().at("metadata", "annotations", Images.TRIGGERS).text())
                .list())
        .containsExactlyInAnyOrderElementsOf(
            Samples.yaml(
                    """
                    [{fieldPath: side},
                     {from: {kind: ImageStreamTag, name: "orders:prod", namespace: ci}, paused: true,
                      fieldPath: 'spec.template.spec.initContainers[?(@.name=="init")].image'},
                     {from: {kind: ImageStreamTag, name: "orders:prod", namespace: ci}, paused: true,
                      fieldPath: 'spec.template.spec.containers[?(@.name=="app")].image'}]
                    """)
                .list());
    assertThat(converted.report()).contains("nothing replaces its image 'orders'");
  }

  @Test
  void pinningNeverChangesWhatLivePodsRun() {
    Config live = Config.of(config("r/hotfix:1", "lastTriggeredImage: r/o@sha256:aa"));
    var conversion = Conversion.of(live, new Choices(new ImageMap(), false, true, false));
    assertThat(conversion.findings().of(Findings.Weight.REFUSAL).getFirst())
        .contains("runs r/hotfix:1", "r/o@sha256:aa");
  }

  @Test
  void aMistakenMappingIsNamed() {
    assertThat(Converted.of("ordres=a", Samples.config("")).report())
        .contains("--image=ordres:latest: no trigger names this tag");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Converted.of("a:1=b a:1=c"))
        .withMessage("a:1 is mapped to both b and c");
    assertThatIllegalArgumentException().isThrownBy(() -> Converted.of("a:1="));
  }
}
