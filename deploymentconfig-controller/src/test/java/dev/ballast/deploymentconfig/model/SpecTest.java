package dev.ballast.deploymentconfig.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.rollout.Simulation;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | 25% | 25%",
        "{maxSurge: 2} | 2 | 0",
        "{maxSurge: 0} | 0 | 25%",
        "{maxUnavailable: 0%} | 25% | 0%",
        "{maxUnavailable: 1} | 0 | 1"
      })
  void oneBoundsDefaultDependsOnTheOther(String params, String surge, String unavailable) {
    Strategy strategy = Spec.of(Samples.config("strategy.rollingParams: " + params)).strategy();
    assertThat(strategy.maxSurge()).hasToString(surge);
    assertThat(strategy.maxUnavailable()).hasToString(unavailable);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "template: null | spec.template is required",
        "template.metadata: {} | spec.selector is empty",
        "selector: {app: other} | spec.selector does not match",
        "selector: {matchLabels: {app: web}} | spec.selector:",
        "paused: 'true' | spec.paused must be true or false",
        "strategy: Recreate | spec.strategy:",
        "strategy.type: RollingUpdate | spec.strategy.type must be one of",
        "strategy.rollingParams: {maxSurge: 0, maxUnavailable: 0%} | both maxSurge and"
            + " maxUnavailable",
        "strategy.rollingParams.maxUnavailable: 101% | at most 100%",
        "strategy.rollingParams.maxSurge: lots | rollingParams.maxSurge:",
        "strategy.rollingParams.updatePeriodSeconds: 0 | updatePeriodSeconds must be at least 1",
        "minReadySeconds: 600 | less than timeoutSeconds (600)",
        "strategy.activeDeadlineSeconds: 600 | must exceed timeoutSeconds (600)",
        "strategy.rollingParams.pre: {execNewPod: {command: [a]}} | pre.failurePolicy",
        "strategy.rollingParams.pre: {failurePolicy: Abort} | exactly one of",
        "strategy.rollingParams.pre: {failurePolicy: Abort, execNewPod: {command: [a],"
            + " containerName: b}} | containerName",
        "triggers: [{type: Webhook}] | spec.triggers[0].type"
      })
  void anInvalidSpecNamesItsField(String spec, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Spec.of(Samples.config(spec)))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | {resources: {}, env: [], terminationMessagePolicy: File} | true",
        "{image: 'a:1'} | {image: 'a:1', imagePullPolicy: IfNotPresent} | true",
        "{image: 'host:5000/a'} | {image: 'host:5000/a', imagePullPolicy: IfNotPresent} | false",
        "{resources: {limits: {cpu: 0.5, memory: 1024Mi}}} | {resources: {limits: {cpu: 500m,"
            + " memory: 1Gi}}} | true",
        "{resources: {limits: {cpu: 1}}} | {resources: {limits: {cpu: 1m}}} | false",
        "{env: [{name: A, value: ''}]} | {env: [{name: A}]} | true",
        "{args: ['']} | {} | false",
        "{securityContext: {allowPrivilegeEscalation: false}} | {} | false",
        "{securityContext: {runAsUser: 0}} | {} | false",
        "{restartPolicy: Always} | {} | false"
      })
  void onlyEqualSpellingsOfAContainerAreTheSame(String one, String other, boolean same) {
    assertThat(
            Templates.same(
                Samples.yaml("{spec: {containers: [" + one + "]}}"),
                Samples.yaml(
                    "{metadata: {creationTimestamp: null}, spec: {restartPolicy: Always,"
                        + " containers: ["
                        + other
                        + "]}}")))
        .isEqualTo(same);
  }

  @Test
  void anEmptyLabelIsAChange() {
    assertThat(Templates.same(Samples.yaml("{metadata: {labels: {name: ''}}}"), Json.EMPTY))
        .isFalse();
  }

  @Test
  void aHookPodInheritsOnlyWhatOpenShiftPassesOn() {
    var web =
        Simulation.running(
            """
            strategy: {labels: {team: a}, rollingParams: {pre: {failurePolicy: Retry, execNewPod:
              {command: [run], env: [{name: A, value: hook}], volumes: [data]}}}},
            template.spec: {serviceAccountName: web, nodeSelector: {disk: ssd}, volumes: [{name: data}, {name: cache}],
              containers: [{name: app, image: a, args: [serve], envFrom: [{}], env: [{name: A, value: app}, {name: B}],
                volumeMounts: [{name: data}, {name: cache}]}]}
            """);
    Revision revision = web.situation().latest().orElseThrow();
    Hook hook = revision.spec().orElseThrow().strategy().hooks().getFirst();
    Json pod = DesiredObjects.hookPod(revision, hook, Duration.ofSeconds(90));
    assertThat(pod.at("metadata", "labels").texts())
        .isEqualTo(Map.of("team", "a", Names.HOOK_FOR, "web-1", Names.HOOK_TYPE, "hook-pre"));
    assertThat(pod.at("spec"))
        .isEqualTo(
            Samples.yaml(
                """
                {nodeSelector: {disk: ssd}, volumes: [{name: data}], restartPolicy: OnFailure,
                 activeDeadlineSeconds: 90, terminationGracePeriodSeconds: 10,
                 containers: [{name: lifecycle, image: a, command: [run], volumeMounts: [{name: data}],
                   env: [{name: A, value: hook}, {name: B}, {name: OPENSHIFT_DEPLOYMENT_NAME, value: web-1},
                     {name: OPENSHIFT_DEPLOYMENT_NAMESPACE, value: ''}]}]}
                """));
  }
}
