package dev.ballast.policy.certificates.signer;

import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The life of a certificate. */
record Validity(Instant notBefore, Instant notAfter) {
  /** Allows for verifiers whose clocks are behind. */
  private static final Duration BACKDATE = Duration.ofMinutes(5);

  private static final Duration SHORTEST = Duration.ofMinutes(10);

  /** Below this, the backdating is not taken out of the life. */
  private static final Duration SHORT = Duration.ofHours(8);

  /** Empty if the CA has expired. */
  static Optional<Validity> of(
      CertificateSigningRequestSpec spec, Duration longest, Instant caExpiry, Instant now) {
    if (!now.isBefore(caExpiry)) {
      return Optional.empty();
    }
    Duration asked = Duration.ofSeconds(spec.getExpirationSeconds());
    Duration life =
        !spec.hasExpirationSeconds() || asked.compareTo(longest) > 0
            ? longest
            : Collections.max(List.of(asked, SHORTEST));
    Instant end = now.plus(life.compareTo(SHORT) < 0 ? life : life.minus(BACKDATE));
    return Optional.of(new Validity(now.minus(BACKDATE), end.isBefore(caExpiry) ? end : caExpiry));
  }
}
