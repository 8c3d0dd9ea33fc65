package dev.ballast.deploymentconfig.conversion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Samples;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReferencesTest {
  private static Json referrer(String spec) {
    return Samples.yaml("{kind: Thing, metadata: {name: t}, spec: " + spec + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {scaleTargetRef: {kind: DeploymentConfig, name: web}}                             | {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
          {targetRef: {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, name: web}} | {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
          {a: [{group: apps.openshift.io, kind: DeploymentConfig, name: web}]}              | {a: [{group: apps, kind: Deployment, name: web}]}
          {a: {kind: DeploymentConfig, name: web, namespace: shop}}                         | {a: {kind: Deployment, name: web, namespace: shop}}
          """)
  void aReferenceFollowsInTheFormThatItHad(String before, String after) {
    Converted converted = Converted.of("", referrer(before), Samples.config(""));
    assertThat(converted.first()).isEqualTo(referrer(after));
    assertThat(converted.counts()).isEqualTo("1 converted, 0 refused, 0 needing a look");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {a: {kind: DeploymentConfig, name: web, namespace: other}}        | not in the input
          {a: {kind: DeploymentConfig, name: web, uid: u1}}                 | by a UID
          {a: {kind: DeploymentConfig}}                                     | applies to DeploymentConfigs
          {a: {kind: DeploymentConfig, metadata: {name: web}}}              | a whole DeploymentConfig
          {a: "metadata.annotations['openshift.io/deployment-config.name']"} | spec.a says "openshift.io/deployment-config.name"
          {a: "metadata.labels['deployment']"}                              | pod-template-hash
          {resources: [pods, deploymentconfigs/scale]}                      | spec.resources[1]
          {script: "oc --token=hunter2 scale dc/web"}                       | "dc/web"
          """)
  void oneThatCannotFollowGetsAWarning(String spec, String warning) {
    Converted converted = Converted.of("", referrer(spec), Samples.config(""));
    assertThat(converted.first()).isEqualTo(referrer(spec));
    assertThat(converted.report())
        .startsWith("warning: app.yaml: thing/t: ")
        .contains(warning)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{selector: {deploymentconfig: web}}",
        "{resources: [deployments, deploymentconfigs]}",
        "{url: 'https://example.com/dc/web'}"
      })
  void whatStillWorksGetsNone(String spec) {
    assertThat(Converted.of("", referrer(spec), Samples.config("")).report())
        .doesNotContain("thing/t");
  }
}
