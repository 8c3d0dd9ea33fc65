package dev.ballast.policy.certificates;

import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** How long a request is kept. */
public final class Retention {
  private static final Duration FINISHED = Duration.ofHours(1);
  private static final Duration UNFINISHED = Duration.ofHours(24);

  private Retention() {}

  /** The time after which the cleaner deletes the request; empty if it never does. */
  public static Optional<Instant> end(CertificateSigningRequest request) {
    if (request.getStatus().getConditionsCount() == 0) {
      return after(request.getMetadata().getCreationTimestamp(), UNFINISHED);
    }
    boolean issued = !request.getStatus().getCertificate().isEmpty();
    boolean approved = Requests.condition(request, Requests.APPROVED).isPresent();
    return Stream.of(
            after(request, Requests.DENIED, FINISHED),
            after(request, Requests.FAILED, FINISHED),
            after(request, Requests.APPROVED, issued ? FINISHED : UNFINISHED),
            Requests.expiry(request).filter(_ -> approved))
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder());
  }

  private static Optional<Instant> after(
      CertificateSigningRequest request, String condition, Duration wait) {
    return Requests.condition(request, condition)
        .flatMap(it -> after(it.getLastUpdateTime(), wait));
  }

  // A time that is not set proves no age.
  private static Optional<Instant> after(Meta.Time time, Duration wait) {
    return time.getSeconds() > 0 ? Optional.of(Timestamps.read(time).plus(wait)) : Optional.empty();
  }
}
