package dev.ballast.hpa.explain;

import static dev.ballast.hpa.Fixtures.NOW;
import static dev.ballast.hpa.Fixtures.autoscaler;
import static dev.ballast.hpa.Fixtures.external;
import static dev.ballast.hpa.Fixtures.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ballast.api.client.Reader;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.hpa.metrics.Metric;
import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AutoscalerExplainerTest {
  private static final Key WEB = new Key("shop", "web");

  private final Reader reader = mock();
  private final Explainer explainer = new AutoscalerExplainer();

  private Explanation explain(String type, String holds, String reason, String message) {
    var autoscaler = autoscaler(2, 6, resource("cpu", "50%"), external("30"));
    var status = autoscaler.getStatusBuilder().setCurrentReplicas(6).setDesiredReplicas(6);
    status
        .addConditionsBuilder()
        .setType(type)
        .setStatus(holds)
        .setReason(reason)
        .setMessage(message);
    status.addCurrentMetrics(
        new Metric(resource("cpu", "50%"))
            .status(MetricValueStatus.newBuilder().setAverageUtilization(140).build()));
    when(reader.get(Kinds.AUTOSCALER, WEB)).thenReturn(Optional.of(autoscaler.build()));
    return explainer.explain(new Evidence(reader), WEB, NOW);
  }

  @Test
  void itLeadsWithTheFaultAndItsCure() {
    Explanation explanation =
        explain("ScalingActive", "False", "FailedGetResourceMetric", "missing request for cpu");

    assertThat(explanation.verdict())
        .contains("Not scaling Deployment/web", "missing request for cpu");
    assertThat(explanation.advice())
        .singleElement()
        .asString()
        .contains("Give every container a request");
  }

  @Test
  void itShowsTheLimitAndEachMetricAgainstItsTarget() {
    Explanation explanation = explain("ScalingLimited", "True", "TooManyReplicas", "capped");

    assertThat(explanation.verdict()).contains("stays at 6", "TooManyReplicas");
    assertThat(explanation.advice().getFirst()).contains("maxReplicas");
    assertThat(explanation.details().toString())
        .contains("140%, target 50%", "queue: unknown, target 30 a pod");
  }

  @Test
  void aWorkloadIsToldOfItsOwnAutoscalerOnly() {
    when(reader.list(Kinds.AUTOSCALER, "shop")).thenReturn(List.of(autoscaler(2, 6).build()));
    var evidence = new Evidence(reader);

    assertThat(explainer.concerning(evidence, Kinds.DEPLOYMENT.type(), WEB, Map.of()))
        .singleElement()
        .asString()
        .contains("2 to 6 replicas");
    assertThat(explainer.concerning(evidence, Kinds.REPLICA_SET.type(), WEB, Map.of())).isEmpty();
  }
}
