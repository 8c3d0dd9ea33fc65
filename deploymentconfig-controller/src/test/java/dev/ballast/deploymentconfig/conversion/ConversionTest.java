package dev.ballast.deploymentconfig.conversion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Samples;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
  private static final Json AUTOSCALER =
      Samples.yaml(
          "{kind: HorizontalPodAutoscaler, spec: {scaleTargetRef: {apiVersion:"
              + " apps.openshift.io/v1, kind: DeploymentConfig, name: web}}}");

  private static Converted convert(Json... documents) {
    return Converted.of("", documents);
  }

  @Test
  void defaultsThatDifferAreWrittenOut() {
    assertThat(
            Manifests.print(
                convert(Samples.config("replicas: null, strategy.rollingParams.maxSurge: 2"))
                    .documents()))
        .isEqualTo(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata:
              name: web
              namespace: shop
            spec:
              replicas: 0
              revisionHistoryLimit: 10
              progressDeadlineSeconds: 600
              strategy:
                type: RollingUpdate
                rollingUpdate:
                  maxSurge: 2
                  maxUnavailable: 0
              selector:
                matchLabels:
                  app: web
              template:
                metadata:
                  labels:
                    app: web
                    deploymentconfig: web
                spec:
                  containers:
                  - name: app
                    image: app:1
            """);
  }

  @Test
  void aListKeepsItsShapeAndItsAutoscalerFollows() {
    Json service = Samples.yaml("{kind: Service, spec: {selector: {deploymentconfig: web}}}");
    Json list =
        Json.of(Map.of("kind", "List", "items", List.of(service, Samples.config(""), AUTOSCALER)));
    List<Json> items = convert(list).documents().getFirst().at("items").list();
    assertThat(items.get(0)).isEqualTo(service);
    assertThat(items.get(1).at("kind").text()).isEqualTo("Deployment");
    assertThat(items.get(2).at("spec", "scaleTargetRef"))
        .isEqualTo(Samples.yaml("{apiVersion: apps/v1, kind: Deployment, name: web}"));
  }

  @Test
  void anAutoscalerWhoseTargetIsElsewhereIsKeptAndNamed() {
    assertThat(convert(AUTOSCALER).documents()).containsExactly(AUTOSCALER);
    assertThat(convert(AUTOSCALER).report()).contains("still scales deploymentconfig/web");
  }

  @Test
  void whateverIsDroppedIsNamed() {
    Json config =
        Samples.config(
                "triggers: [{type: ImageChange}], novelty: 1, strategy: {labels: {a: b},"
                    + " rollingParams: {intervalSeconds: 2}}")
            .with(
                List.of("metadata", "labels"),
                Map.of("app", "web", "app.kubernetes.io/managed-by", "Helm"));
    var converted = Converted.of("pin", config);
    assertThat(converted.documents().getFirst().at("metadata", "labels").texts())
        .containsOnlyKeys("app");
    assertThat(converted.report())
        .contains(
            "spec.novelty",
            "spec.strategy.labels",
            "rollingParams.intervalSeconds",
            "managed-by",
            "ImageChange",
            "manual-only",
            "automatic rollback");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "strategy.rollingParams.post: {failurePolicy: Ignore, execNewPod: {command: [a]}} | {} |"
            + " post hook",
        "strategy.type: Custom | {} | Custom",
        "test: true | {} | test: true",
        "paused: true | {} | paused",
        "triggers: [{type: ImageChange}] | {} | --pin-images",
        "template.spec.containers: [{name: app}] | {} | blank image",
        "replicas: many | {} | spec.replicas",
        "replicas: 1 | [1] | document 2",
        "replicas: 1 | {apiVersion: v1, kind: template} | is not Template",
        "replicas: 1 | {apiVersion: apps.openshift.io/v1, kind: deploymentconfig} | is not"
            + " DeploymentConfig",
        "replicas: 1 | {kind: Deployment, metadata: {name: web}} | already holds a Deployment",
        "replicas: 1 | {kind: Template, objects: [{kind: DeploymentConfig}]} | spec.template",
        "replicas: 1 | {kind: Service, metadata: {name: s}, spec: {selector: {deployment: web-7}}}"
            + " | Service s",
        "replicas: 1 | {kind: PodDisruptionBudget, spec: {selector: {matchExpressions: [{key:"
            + " deployment, operator: Exists}]}}} | PodDisruptionBudget",
        "replicas: 1 | {kind: NetworkPolicy, spec: {ingress: [{from: [{podSelector: {matchLabels:"
            + " {deployment: web-2}}}]}]}} | NetworkPolicy"
      })
  void whatADeploymentCannotKeepIsRefused(String spec, String neighbour, String message) {
    assertThat(convert(Samples.config(spec), Samples.yaml(neighbour)).report().lines())
        .anySatisfy(it -> assertThat(it).startsWith("refused: app.yaml").contains(message));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{annotations: {argocd.argoproj.io/tracking-id: a}} | Argo CD",
        "{labels: {app.kubernetes.io/instance: a}, managedFields: [{manager: argocd-controller}]} |"
            + " Argo CD",
        "{labels: {app.kubernetes.io/instance: a}} | ",
        "{labels: {kustomize.toolkit.fluxcd.io/name: a}} | Flux",
        "{labels: {helm.toolkit.fluxcd.io/name: a}, annotations: {meta.helm.sh/release-name: a}} |"
            + " Flux and Helm"
      })
  void trackingToolsAreKnownByTheirMarks(String metadata, String tools) {
    assertThat(Tracking.tools(Samples.yaml("{metadata: " + metadata + "}")))
        .isEqualTo(Optional.ofNullable(tools));
  }

  @Test
  void theReportGivesWhatMattersFirstAndCountsObjects() {
    Json hooked =
        Samples.config("strategy.type: Custom, test: true")
            .with(List.of("metadata", "name"), "a\nb");
    Converted converted = convert(Samples.config("triggers: [{type: Manual}]"), AUTOSCALER, hooked);
    assertThat(
            converted
                .report()
                .lines()
                .map(it ->
                    it.replace("app.yaml, namespace shop: ", "").replaceFirst("(?<=^.{45}).*", "")))
        .containsExactly(
            "refused: deploymentconfig/a b: it has a Custo",
            "refused: deploymentconfig/a b: it has test: t",
            "warning: deploymentconfig/web: dropped manual",
            "deploymentconfig/web: dropped automatic rollb",
            "app.yaml: horizontalpodautoscaler: now scales");
    assertThat(converted.counts()).isEqualTo("1 converted, 1 refused, 1 needing a look");
  }

  @Test
  void keepRollbackSetsTheAnnotation() {
    Converted converted = Converted.of("rollback", Samples.config(""));
    assertThat(converted.first().at("metadata", "annotations").texts())
        .isEqualTo(Map.of("ballast.dev/rollback-on-failure", "true"));
    assertThat(converted.report()).doesNotContain("rollback");
  }
}
