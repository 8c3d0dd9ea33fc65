package dev.ballast.network.endpoints;

import static dev.ballast.network.Samples.HTTP;
import static dev.ballast.network.Samples.pod;
import static dev.ballast.network.Samples.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import io.kubernetes.client.proto.V1;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesiredObjectTest {
  private static final String ADMIN =
      "ports {name: 'admin' protocol: 'TCP' targetPort {intVal: 9000}}";
  private static final String OVER_CAPACITY = "endpoints.kubernetes.io/over-capacity";

  private static Optional<V1.Endpoints> next(
      ServiceView service, V1.Endpoints current, Stream<Backend> pods) {
    var roster = new Roster();
    pods.forEach(pod -> roster.add(service, pod));
    return DesiredObject.next(service, roster, current, null);
  }

  private static V1.Endpoints made(ServiceView service, Stream<Backend> pods) {
    return next(service, V1.Endpoints.getDefaultInstance(), pods).orElseThrow();
  }

  private static List<String> sizes(V1.Endpoints endpoints) {
    return endpoints.getSubsetsList().stream()
        .map(it -> it.getAddressesCount() + "+" + it.getNotReadyAddressesCount())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                             | true  | 8080 | ''                                        | 1+0
          ''                             | false | 8080 | ''                                        | 0+1
          ''                             | true  | 0    | ''                                        | ''
          clusterIP: "None"              | true  | 0    | ''                                        | ''
          ''                             | true  | 8080 | metadata {deletionTimestamp {seconds: 1}} | ''
          publishNotReadyAddresses: true | false | 8080 | metadata {deletionTimestamp {seconds: 1}} | 1+0
          publishNotReadyAddresses: true | true  | 8080 | status {phase: "Succeeded"}               | ''
          """)
  void whichPodsAreListed(String spec, boolean ready, int port, String more, String listed) {
    assertThat(
            String.join(
                "", sizes(made(service(HTTP + spec), Stream.of(pod(1, ready, port, more))))))
        .isEqualTo(listed);
  }

  @Test
  void aHeadlessServiceWithNoPortsListsItsPodsSortedAsText() {
    V1.Endpoints endpoints = made(service("clusterIP: 'None'"), Stream.of(pod(8), pod(10)));

    assertThat(endpoints.getSubsets(0).getAddressesList())
        .extracting(V1.EndpointAddress::getIp)
        .containsExactly("10.0.0.10", "10.0.0.8");
    assertThat(endpoints.getMetadata().getLabelsMap())
        .containsOnlyKeys("service.kubernetes.io/headless", DesiredObject.MANAGED_BY);
  }

  @Test
  void aSubsetJoinsThePortsThatHaveTheSameAddresses() {
    assertThat(sizes(made(service(HTTP + ADMIN), Stream.of(pod(1), pod(2)))))
        .containsExactly("2+0");
    assertThat(sizes(made(service(HTTP + ADMIN), Stream.of(pod(1), pod(2, false, 8081, "")))))
        .containsExactly("1+1", "1+0", "0+1");
  }

  @Test
  void anotherOrderIsNoReasonToWriteAndIsKeptWhenThereIsOne() {
    ServiceView service = service(HTTP + ADMIN);
    var found = made(service, Stream.of(pod(1), pod(2))).toBuilder();
    V1.EndpointSubset subset = found.getSubsets(0);
    found.setSubsets(
        0,
        V1.EndpointSubset.newBuilder()
            .addAllPorts(subset.getPortsList().reversed())
            .addAllAddresses(subset.getAddressesList().reversed()));
    found.getMetadataBuilder().putAnnotations("note", "kept");

    assertThat(next(service, found.build(), Stream.of(pod(1), pod(2)))).isEmpty();
    V1.Endpoints written = next(service, found.build(), Stream.of(pod(1))).orElseThrow();
    assertThat(written.getSubsets(0).getPortsList()).isEqualTo(found.getSubsets(0).getPortsList());
    assertThat(written.getMetadata().getAnnotationsMap()).containsOnlyKeys("note");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1000 | 0   | 0   | 1000+0      | false
          900  | 200 | 0   | 900+100     | true
          1001 | 50  | 0   | 1000+0      | true
          1000 | 0   | 500 | 667+0 333+0 | true
          2000 | 0   | 1   | 1000+0      | true
          """)
  void overCapacityReadyAddressesComeFirstInProportion(
      int ready, int notReady, int onOtherPort, String listed, boolean truncated) {
    List<Backend> pods =
        IntStream.range(0, ready + notReady + onOtherPort)
            .mapToObj(n ->
                pod(n, n < ready || n >= ready + notReady, n < ready + notReady ? 8080 : 8081, ""))
            .toList();

    V1.Endpoints endpoints = made(service(HTTP), pods.stream());

    assertThat(String.join(" ", sizes(endpoints))).isEqualTo(listed);
    assertThat(endpoints.getMetadata().containsAnnotations(OVER_CAPACITY)).isEqualTo(truncated);
    assertThat(next(service(HTTP), endpoints, pods.stream())).isEmpty();
  }

  @Property(tries = 100, seed = "18")
  void aRosterThatFollowsChangesListsWhatAFreshOneWould(@ForAll Random random) {
    ServiceView service = service(HTTP + ADMIN);
    var roster = new Roster();
    Map<Integer, Backend> pods = new HashMap<>();
    for (int step = 0; step < 40; step++) {
      int n = random.nextInt(12);
      roster.remove("pod-" + n);
      pods.remove(n);
      if (random.nextInt(4) > 0) {
        pods.put(n, pod(n, random.nextBoolean(), random.nextInt(3), ""));
        roster.add(service, pods.get(n));
      }
    }

    assertThat(DesiredObject.next(service, roster, made(service, pods.values().stream()), null))
        .isEmpty();
  }
}
