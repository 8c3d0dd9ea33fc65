package dev.ballast.network.servicecidr;

import static dev.ballast.network.Samples.merge;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Metadata;
import dev.ballast.support.net.Cidr;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceRangeTest {
  private static Metadata metadata(String text) {
    return Metadata.of(merge(ObjectMeta.newBuilder(), text).build());
  }

  private static ServiceRange range(String cidr, String metadata) {
    return new ServiceRange(
        metadata(metadata), List.of(Cidr.parse(cidr)), ServiceRange.Readiness.READY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10.97.0.10  | ipallocator.k8s.io | 10.96.0.0/24   | false | true
          10.96.0.10  | ipallocator.k8s.io | 10.98.0.0/24   | false | false
          10.97.0.10  | example.com        | 10.96.0.0/24   | false | false
          10.97.0.10  | ipallocator.k8s.io | 10.97.0.0/16   | false | false
          10.97.0.10  | ipallocator.k8s.io | 10.97.0.0/16   | true  | true
          10.97.0.127 | ipallocator.k8s.io | 10.97.0.0/25   | false | true
          10.97.0.128 | ipallocator.k8s.io | 10.97.0.128/25 | false | true
          fd00::1     | ipallocator.k8s.io | 10.96.0.0/24   | false | false
          """)
  void aRangeIsHeldByAServicesAddressThatNoLastingRangeCouldGiveOut(
      String address, String manager, String other, boolean otherDeleted, boolean held) {
    ServiceRange deleted = range("10.97.0.0/24", "uid: 'a' deletionTimestamp {}");
    ServiceRange cover = range(other, "uid: 'b'" + (otherDeleted ? " deletionTimestamp {}" : ""));
    Metadata ip =
        metadata(
            "name: '%s' labels {key: 'ipaddress.kubernetes.io/managed-by' value: '%s'}"
                .formatted(address, manager));

    assertThat(deleted.heldBy(List.of(ip), List.of(deleted, cover))).hasSize(held ? 1 : 0);
  }
}
