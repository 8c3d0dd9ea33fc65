package dev.ballast.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.IntStr.IntOrString;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KubernetesJsonTest {
  @Test
  void printsAsGoPrintsAMap() {
    Json value =
        Json.of(
            Map.of(
                "b",
                List.of(1, true, Map.of()),
                "Z",
                "<a&b>\u2028\u2029",
                "a",
                "größe 𝄞\n\"\\\u0001'=",
                "𝄞",
                "",
                "ﬁ",
                ""));

    assertThat(KubernetesJson.print(value))
        .isEqualTo(
            "{\"Z\":\"\\u003ca\\u0026b\\u003e\\u2028\\u2029\",\"a\":\"größe"
                + " 𝄞\\n\\\"\\\\\\u0001'=\",\"b\":[1,true,{}],\"ﬁ\":\"\",\"𝄞\":\"\"}");
  }

  @Test
  void readsEmbeddedStructsQuantitiesPortsAndExplicitZeros() {
    PodSpec spec =
        read("""
        {"enableServiceLinks": false, "nodeSelector": {"disk": "ssd"}, "affinity": null,
         "volumes": [{"name": "a", "emptyDir": {}}, {"name": "b", "configMap": {"name": "settings"}}],
         "containers": [{"args": [""], "resources": {"limits": {"cpu": "100m"}},
           "readinessProbe": {"httpGet": {"port": "web"}, "periodSeconds": 3},
           "livenessProbe": {"tcpSocket": {"port": 80}}}]}
        """)
            .orElseThrow();

    V1.Container container = spec.getContainers(0);
    assertThat(spec.hasEnableServiceLinks()).isTrue();
    assertThat(spec.hasAffinity()).isFalse();
    assertThat(spec.getNodeSelectorMap()).isEqualTo(Map.of("disk", "ssd"));
    assertThat(spec.getVolumes(0).getVolumeSource().hasEmptyDir()).isTrue();
    assertThat(
            spec.getVolumes(1).getVolumeSource().getConfigMap().getLocalObjectReference().getName())
        .isEqualTo("settings");
    assertThat(container.getArgsList()).containsExactly("");
    assertThat(container.getResources().getLimitsOrThrow("cpu").getString()).isEqualTo("100m");
    assertThat(container.getReadinessProbe().getHandler().getHttpGet().getPort())
        .isEqualTo(IntOrString.newBuilder().setType(1).setStrVal("web").build());
    assertThat(container.getLivenessProbe().getHandler().getTcpSocket().getPort().getIntVal())
        .isEqualTo(80);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"future\": 1}",
        "{\"containers\": [{\"name\": \"a\", \"future\": {}}]}",
        "{\"volumes\": [{\"name\": \"a\", \"future\": {}}]}",
        "{\"volumes\": [{\"configMap\": {\"name\": \"a\", \"future\": false}}]}"
      })
  void makesNoModelThatWouldLoseAField(String json) {
    assertThat(read(json)).isEmpty();
  }

  private static Optional<PodSpec> read(String json) {
    return KubernetesJson.toModel(Json.parse(json), PodSpec.getDefaultInstance());
  }
}
