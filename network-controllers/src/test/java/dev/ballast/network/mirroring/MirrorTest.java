package dev.ballast.network.mirroring;

import static dev.ballast.network.Samples.merge;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.network.service.Port;
import io.kubernetes.client.proto.V1;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorTest {
  private static V1.Endpoints source(String text) {
    return merge(V1.Endpoints.newBuilder(), "metadata {name: 'db'}")
        .mergeFrom(merge(V1.Endpoints.newBuilder(), text).build())
        .build();
  }

  /**
   * Each group as its ports and addresses. An address that is not ready ends in a question mark.
   */
  private static String shown(Mirror mirror) {
    return mirror.byGroup().entrySet().stream()
        .map(group ->
            group.getKey().ports().stream().map(Port::number).toList()
                + group.getValue().stream()
                    .map(it -> it.getAddresses(0) + (it.getConditions().getReady() ? "" : "?"))
                    .collect(Collectors.joining(",")))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                                                                          | ''
          subsets {addresses {ip: "1.1.1.1"} addresses {ip: "FD00::01"} ports {port: 1}}                              | [1]1.1.1.1 [1]fd00::1
          subsets {addresses {ip: "1.1.1.1"}}                                                                         | []1.1.1.1
          subsets {addresses {ip: "1.1.1.1"} ports {port: 1}} subsets {addresses {ip: "1.1.1.1"} ports {port: 2}}     | [1, 2]1.1.1.1
          subsets {addresses {ip: "1.1.1.1"} ports {port: 1}} subsets {addresses {ip: "1.1.1.2"} ports {port: 1}}     | [1]1.1.1.1,1.1.1.2
          subsets {addresses {ip: "1.1.1.1"} notReadyAddresses {ip: "1.1.1.1"} ports {port: 1}}                       | [1]1.1.1.1?
          """)
  void thereIsAGroupForEachSetOfPortsAndFamily(String subsets, String groups) {
    assertThat(shown(Mirror.of(source(subsets), 1000))).isEqualTo(groups);
  }

  @Test
  void pastTheLimitReadyAddressesComeFirst() {
    Mirror mirror =
        Mirror.of(
            source(
                "subsets {notReadyAddresses {ip: '1.1.1.1'} notReadyAddresses {ip: '1.1.1.2'}"
                    + " addresses {ip: '1.1.1.3'}}"),
            2);

    assertThat(shown(mirror)).isEqualTo("[]1.1.1.3,1.1.1.1?");
    assertThat(mirror.skipped()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          annotations | note                                             | true  | true
          annotations | kubectl.kubernetes.io/last-applied-configuration | true  | false
          annotations | endpoints.kubernetes.io/last-change-trigger-time | true  | false
          annotations | control-plane.alpha.kubernetes.io/leader         | false | true
          labels      | endpointslice.kubernetes.io/skip-mirror          | false | false
          """)
  void whatIsMirroredAndWhichAnnotationsGoAlong(
      String field, String key, boolean mirrored, boolean copied) {
    V1.Endpoints source = source("metadata {%s {key: '%s' value: 'true'}}".formatted(field, key));

    assertThat(Mirroring.mirrors(source)).isEqualTo(mirrored);
    assertThat(Mirror.of(source, 1).template().annotations().containsKey(key)).isEqualTo(copied);
  }
}
