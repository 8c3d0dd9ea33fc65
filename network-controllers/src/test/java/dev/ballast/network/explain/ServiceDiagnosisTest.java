package dev.ballast.network.explain;

import static dev.ballast.network.Samples.HTTP;
import static dev.ballast.network.Samples.merge;
import static dev.ballast.network.Samples.pod;
import static dev.ballast.network.Samples.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Metadata;
import dev.ballast.network.endpointslice.EndpointSlices;
import dev.ballast.network.service.Backend;
import dev.ballast.network.slices.Slice;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceDiagnosisTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | true  | 8080 | false | no pod matches its selector
          true  | false | 8080 | false | none of its pods is ready
          true  | true  | 8080 | false | 1 ready pods are missing
          true  | false | 8080 | true  | 1 are listed wrongly
          true  | true  | 0    | true  | No ready pod has a TCP port named http
          true  | true  | 8080 | true  | 1 of its 1 pods are ready
          """)
  void itNamesTheFirstThingThatKeepsTrafficFromThePods(
      boolean exists, boolean ready, int port, boolean listed, String verdict) {
    EndpointSlice slice =
        merge(EndpointSlice.newBuilder(), listed ? "endpoints {targetRef {name: 'pod-1'}}" : "")
            .setMetadata(
                ObjectMeta.newBuilder().putLabels(Slice.MANAGED_BY, EndpointSlices.MANAGER))
            .build();
    List<Backend> pods = exists ? List.of(pod(1, ready, port, "")) : List.of();

    var diagnosis =
        new ServiceDiagnosis(
            service(HTTP), pods, List.of(new Slice(Metadata.of(slice.getMetadata()), slice)));

    assertThat(diagnosis.explanation().verdict()).contains(verdict);
  }
}
