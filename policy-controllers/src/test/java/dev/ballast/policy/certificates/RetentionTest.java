package dev.ballast.policy.certificates;

import static dev.ballast.policy.Samples.EC;
import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.model;
import static dev.ballast.policy.Samples.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Timestamps;
import dev.ballast.policy.Samples;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionTest {
  /** Times are hours from now. The request was made 30 hours ago. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                 |     | -6  | PENDING
          Approved=-2            |     | 22  | APPROVED
          Approved=-25           |     | -1  | APPROVED
          Approved=-2            | 100 | -1  | ISSUED
          Approved=0             | 100 | 1   | ISSUED
          Approved=0             | -3  | -3  | ISSUED
          Denied=-2              |     | -1  | DENIED
          Approved=-5, Failed=0  |     | 1   | FAILED
          Custom=-29             |     |     | PENDING
          """)
  void aRequestIsKeptForItsTime(
      String conditions, Integer expiry, Integer end, Requests.State state) throws Exception {
    var builder = CertificateSigningRequest.newBuilder();
    builder.getMetadataBuilder().setCreationTimestamp(Timestamps.of(at(-30)));
    if (expiry != null) {
      builder
          .getStatusBuilder()
          .setCertificate(ByteString.copyFromUtf8(Samples.ca(EC, at(expiry))));
    }
    var request = builder.build();
    for (var condition : pairs(conditions).entrySet()) {
      request =
          Requests.with(
              request, condition.getKey(), "", "", at(Integer.parseInt(condition.getValue())));
    }
    assertThat(Retention.end(request)).isEqualTo(Optional.ofNullable(end).map(RetentionTest::at));
    assertThat(Requests.state(request)).isEqualTo(state);
  }

  @Test
  void aConditionWithNoTimeAndAnUnreadableCertificateProveNoAge() {
    var request =
        model(
            CertificateSigningRequest.class,
            "status { conditions { type: 'Approved' } certificate: 'junk' }");
    assertThat(Retention.end(request)).isEmpty();
  }

  private static Instant at(int hours) {
    return NOW.plus(Duration.ofHours(hours));
  }
}
