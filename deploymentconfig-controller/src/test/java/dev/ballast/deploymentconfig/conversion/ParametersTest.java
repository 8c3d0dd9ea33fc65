package dev.ballast.deploymentconfig.conversion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Samples;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  private static final String TRIGGER =
      "triggers: [{type: ImageChange, imageChangeParams: {containerNames: [app], from: {name:"
          + " 'db:${N}'}}}]";

  private static Json template(String spec, Json... others) {
    Json config = Samples.config(spec).with(List.of("metadata", "name"), "${NAME}");
    return Samples.yaml(
            """
            {apiVersion: v1, kind: Template, parameters: [{name: NAME, required: true},
              {name: 'N', value: "2"}, {name: HOW, value: Rolling}, {name: NO_DEFAULT, required: true}]}
            """)
        .with("objects", Stream.concat(Stream.of(config), Stream.of(others)).toList());
  }

  private static Json at(Converted converted, String path) {
    return converted.first().at("objects").list().getFirst().at(path.split("\\."));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          replicas: '${{N}}'                                 | spec.replicas                | '${{N}}'
          replicas: '${NO_DEFAULT}'                          | spec.replicas                | '${{NO_DEFAULT}}'
          replicas: '${FOR_ENVSUBST}'                        | spec.replicas                | '${FOR_ENVSUBST}'
          strategy.rollingParams.timeoutSeconds: '${{N}}'    | spec.progressDeadlineSeconds | '${{N}}'
          strategy.rollingParams.maxSurge: '${N}%'           | spec.strategy.rollingUpdate  | {maxSurge: '${N}%', maxUnavailable: 0}
          strategy.type: '${HOW}'                            | spec.strategy                | {type: '${HOW}'}
          template.metadata.labels: {env: '${NO_DEFAULT}'}   | spec.selector.matchLabels    | {env: '${NO_DEFAULT}'}
          replicas: 1                                        | spec.template.metadata.labels | {app: web, deploymentconfig: '${NAME}'}
          template.spec.volumes: '${{NO_DEFAULT}}'           | spec.template.spec.volumes   | '${{NO_DEFAULT}}'
          """)
  void parametersStay(String spec, String path, String wanted) {
    Converted converted = Converted.of("", template(spec));
    assertThat(at(converted, path)).as(converted.report()).isEqualTo(Samples.yaml(wanted));
    assertThat(converted.first().at("apiVersion").text()).isEqualTo("template.openshift.io/v1");
  }

  @Test
  void aParameterThatChoosesTheStrategyGetsTheNewWord() {
    Converted converted = Converted.of("", template("strategy.type: '${HOW}'"));
    assertThat(converted.first().at("parameters").list())
        .contains(Samples.yaml("{name: HOW, value: RollingUpdate}"));
    assertThat(converted.report()).contains("warning", "${HOW} chooses the strategy");
  }

  @ParameterizedTest
  @CsvSource({"db:${N}=r/db:${N}, r/db:${N}, false", "db:2=r/db:2, r/db:2, true"})
  void aTagIsMappedAsWrittenOrByItsDefault(String mapping, String image, boolean warns) {
    Converted converted = Converted.of(mapping, template(TRIGGER));
    assertThat(at(converted, "spec.template.spec.containers").list().getFirst().at("image").text())
        .isEqualTo(image);
    assertThat(converted.report().contains("parameters no longer choose")).isEqualTo(warns);
  }

  @Test
  void aServiceThatSelectsARevisionIsFoundThroughTheParameters() {
    Json service = Samples.yaml("{kind: Service, spec: {selector: {deployment: '${NAME}-1'}}}");
    assertThat(Converted.of("", template("", service)).report()).contains("refused", "Service");
  }

  @Test
  void aTemplateWithNothingToConvertIsUntouched() {
    Json template = template("").with("objects", List.of(Samples.yaml("{kind: Service}")));
    assertThat(Converted.of("", template).first()).isEqualTo(template);
  }
}
