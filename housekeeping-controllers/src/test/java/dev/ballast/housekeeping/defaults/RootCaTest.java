package dev.ballast.housekeeping.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RootCaTest {
  private static final String PEM =
      "# ours\r\n-----BEGIN CERTIFICATE-----\r\nAAAA\r\n-----END CERTIFICATE-----\r\n";

  @Test
  void anotherManagersCopyIsLeftAsItIs() {
    var theirs =
        V1.ConfigMap.newBuilder()
            .setMetadata(
                ObjectMeta.newBuilder().putAnnotations("kubernetes.io/description", "theirs"))
            .putData("ca.crt", PEM)
            .build();
    assertThat(new RootCa(PEM).publishedIn(theirs)).isEqualTo(theirs);
    assertThat(new RootCa("").publishedIn(theirs)).isEqualTo(theirs);
  }

  @Test
  void aKnownCaReplacesTheOneBeforeIt() {
    var before = new RootCa("retired").publishedIn(V1.ConfigMap.getDefaultInstance());

    assertThat(new RootCa(PEM).publishedIn(before).getDataMap()).isEqualTo(Map.of("ca.crt", PEM));
  }
}
