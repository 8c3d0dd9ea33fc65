package dev.ballast.policy.tokens.legacy;

import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.model;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LegacyTokensTest {
  /** Ten days before now is 2030-06-05. */
  private static final LegacyTokens TOKENS = new LegacyTokens(NOW, Duration.ofDays(10));

  @ParameterizedTest
  @CsvSource({
    "11, true, , , INVALIDATE",
    "10, true, , , KEEP",
    "11, false, , , KEEP",
    "11, true, 2030-06-04, , INVALIDATE",
    "11, true, 2030-06-05, , KEEP",
    "11, true, yesterday, , KEEP",
    "11, true, '', , KEEP",
    "11, true, , 2030-06-05, KEEP",
    "11, true, , 2030-06-04, DELETE",
    "11, true, , junk, INVALIDATE",
    "11, true, 2030-06-14, 2030-01-01, KEEP",
    "11, false, , 2030-01-01, KEEP"
  })
  void anUnusedGeneratedTokenIsInvalidatedAndLaterDeleted(
      int daysOld, boolean listed, String lastUsed, String invalidSince, LegacyTokens.Step step) {
    var metadata =
        Meta.ObjectMeta.newBuilder()
            .setName("key")
            .setCreationTimestamp(Timestamps.of(NOW.minus(Duration.ofDays(daysOld))));
    Optional.ofNullable(lastUsed).ifPresent(day -> metadata.putLabels(LegacyTokens.LAST_USED, day));
    Optional.ofNullable(invalidSince)
        .ifPresent(day -> metadata.putLabels(LegacyTokens.INVALID_SINCE, day));
    var account =
        model(
            V1.ServiceAccount.class,
            listed ? "secrets { name: 'key' }" : "secrets { name: 'other' }");
    assertThat(TOKENS.next(V1.Secret.newBuilder().setMetadata(metadata).build(), account))
        .isEqualTo(step);
  }

  @ParameterizedTest
  @CsvSource({"2030-06-04, true", "2030-06-05, false", "'', false", "junk, false"})
  void usesMustHaveBeenTrackedForAWholePeriod(String since, boolean tracked) {
    assertThat(TOKENS.isTracked(since)).isEqualTo(tracked);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "imagePullSecrets.name",
        "containers.env.valueFrom.secretKeyRef.localObjectReference.name",
        "initContainers.envFrom.secretRef.localObjectReference.name",
        "ephemeralContainers.ephemeralContainerCommon.envFrom.secretRef.localObjectReference.name",
        "volumes.volumeSource.secret.secretName",
        "volumes.volumeSource.projected.sources.secret.localObjectReference.name",
        "volumes.volumeSource.azureFile.secretName",
        "volumes.volumeSource.cephfs.secretRef.name",
        "volumes.volumeSource.cinder.secretRef.name",
        "volumes.volumeSource.csi.nodePublishSecretRef.name",
        "volumes.volumeSource.flexVolume.secretRef.name",
        "volumes.volumeSource.iscsi.secretRef.name",
        "volumes.volumeSource.rbd.secretRef.name",
        "volumes.volumeSource.scaleIO.secretRef.name",
        "volumes.volumeSource.storageos.secretRef.name"
      })
  void aPodNamesASecretAnywhere(String path) {
    String text = path.replace(".", " { ") + ": 'key'" + " }".repeat(path.split("\\.").length - 1);
    assertThat(PodSecrets.namedBy(model(V1.PodSpec.class, text))).containsExactly("key");
  }
}
