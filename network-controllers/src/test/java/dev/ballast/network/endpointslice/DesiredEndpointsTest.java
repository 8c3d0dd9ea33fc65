package dev.ballast.network.endpointslice;

import static dev.ballast.network.Samples.HTTP;
import static dev.ballast.network.Samples.pod;
import static dev.ballast.network.Samples.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Group;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointConditions;
import io.kubernetes.client.proto.V1Discovery.EndpointHints;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesiredEndpointsTest {
  private static DesiredEndpoints of(ServiceView service, Backend... pods) {
    return DesiredEndpoints.of(
        service, List.of(pods), node -> Optional.of("east").filter(_ -> node.equals("a")), true);
  }

  private static String annotation(String name, String value) {
    return "annotations {key: 'service.kubernetes.io/topology-%s' value: '%s'}"
        .formatted(name, value);
  }

  private static Endpoint only(DesiredEndpoints desired) {
    assertThat(desired.byGroup().values())
        .singleElement()
        .satisfies(it -> assertThat(it).hasSize(1));
    return desired.byGroup().values().iterator().next().getFirst();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | false | false | true
          false | false | false | false
          true  | true  | false | false
          false | true  | true  | true
          """)
  void readyIsServingAndNotTerminatingUnlessEveryAddressIsPublished(
      boolean serving, boolean terminating, boolean publish, boolean ready) {
    Backend pod =
        pod(1, serving, 8080, terminating ? "metadata {deletionTimestamp {seconds: 1}}" : "");

    assertThat(only(of(service("publishNotReadyAddresses: " + publish), pod)).getConditions())
        .isEqualTo(
            EndpointConditions.newBuilder()
                .setReady(ready)
                .setServing(serving)
                .setTerminating(terminating)
                .build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          8080 | ''                                                                                                   | 8080
          0    | ''                                                                                                   | ''
          0    | containers {ports {name: "http" protocol: "UDP" containerPort: 1}}                                   | ''
          0    | initContainers {ports {name: "http" protocol: "TCP" containerPort: 2}}                               | ''
          0    | initContainers {restartPolicy: "Always" ports {name: "http" protocol: "TCP" containerPort: 3}}       | 3
          8080 | initContainers {restartPolicy: "Always" ports {name: "http" protocol: "TCP" containerPort: 3}}       | 8080
          """)
  void aNamedPortIsSoughtInContainersThenSidecarsAndThePodStaysWithoutIt(
      int port, String spec, String found) {
    Group group =
        of(service(HTTP), pod(1, true, port, "spec {" + spec + "}"))
            .byGroup()
            .keySet()
            .iterator()
            .next();

    assertThat(group.ports().stream().map(it -> "" + it.number()).collect(Collectors.joining()))
        .isEqualTo(found);
  }

  @Test
  void eachFamilyHasItsOwnGroupWithCanonicalAddresses() {
    var desired =
        of(
            service("ipFamilies: 'IPv6'"),
            pod(1, true, 0, "status {podIPs {ip: 'FD00:0::01'}}"),
            pod(2));

    assertThat(desired.byGroup().get(new Group("IPv4", List.of()))).hasSize(2);
    assertThat(desired.byGroup().get(new Group("IPv6", List.of())))
        .singleElement()
        .satisfies(it -> assertThat(it.getAddressesList()).containsExactly("fd00::1"));
  }

  @Test
  void aFinishedPodIsLeftOutAndSoIsOneWithNoNodeUnlessEveryAddressIsPublished() {
    Backend finished = pod(1, true, 0, "status {phase: 'Failed'} spec {nodeName: 'gone'}");
    Backend homeless = pod(2, true, 0, "spec {nodeName: 'gone'}");

    assertThat(of(service(""), finished, homeless))
        .isEqualTo(new DesiredEndpoints(Map.of(), List.of(homeless)));
    assertThat(only(of(service("publishNotReadyAddresses: true"), finished, homeless)).hasZone())
        .isFalse();
  }

  @Test
  void aHostNameIsPublishedOnlyInItsSubdomain() {
    assertThat(
            only(of(service(""), pod(1, true, 0, "spec {hostname: 'h' subdomain: 'web'}")))
                .getHostname())
        .isEqualTo("h");
    assertThat(
            only(of(service(""), pod(1, true, 0, "spec {hostname: 'h' subdomain: 'db'}")))
                .hasHostname())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PreferClose    | true  | ''       | ''   | 1 | 0
          PreferSameZone | true  | ''       | ''   | 1 | 0
          PreferSameNode | true  | ''       | ''   | 1 | 1
          PreferSameNode | false | ''       | ''   | 0 | 0
          ''             | true  | ''       | ''   | 0 | 0
          PreferSameNode | true  | ''       | auto | 0 | 0
          PreferSameNode | true  | disabled | Auto | 1 | 1
          """)
  void trafficDistributionHintsReadyEndpointsUnlessTheAnnotationOutranksIt(
      String distribution, boolean ready, String old, String mode, int zones, int nodes) {
    String annotations =
        annotation("mode", mode) + (old.isEmpty() ? "" : annotation("aware-hints", old));
    ServiceView service =
        service("trafficDistribution: '" + distribution + "'", "metadata {" + annotations + "}");

    EndpointHints hints = only(of(service, pod(1, ready, 0, ""))).getHints();

    assertThat(List.of(hints.getForZonesCount(), hints.getForNodesCount()))
        .containsExactly(zones, nodes);
  }
}
