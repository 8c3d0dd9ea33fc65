package dev.ballast.policy.certificates;

import com.google.protobuf.ByteString;
import dev.ballast.api.Permission;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestCondition;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads and extends the status of CertificateSigningRequests. */
public final class Requests {
  public static final Kind<CertificateSigningRequest> KIND =
      Kind.model(
          new ResourceType(
              "certificates.k8s.io",
              "v1",
              "CertificateSigningRequest",
              "certificatesigningrequests",
              false),
          CertificateSigningRequest.getDefaultInstance());

  /** The service account of all three controllers. */
  public static final String ACCOUNT = "certificate-controller";

  public static final String APPROVED = "Approved";
  public static final String DENIED = "Denied";
  public static final String FAILED = "Failed";

  /** How far a request has come. */
  public enum State {
    PENDING,
    APPROVED,
    ISSUED,
    DENIED,
    FAILED
  }

  private Requests() {}

  /** A refusal outranks everything else. */
  public static State state(CertificateSigningRequest request) {
    if (condition(request, DENIED).isPresent()) {
      return State.DENIED;
    }
    if (condition(request, FAILED).isPresent()) {
      return State.FAILED;
    }
    if (!request.getStatus().getCertificate().isEmpty()) {
      return State.ISSUED;
    }
    return condition(request, APPROVED).isPresent() ? State.APPROVED : State.PENDING;
  }

  /** One of the three conditions. The server lets them be only true. */
  public static Optional<CertificateSigningRequestCondition> condition(
      CertificateSigningRequest request, String type) {
    return request.getStatus().getConditionsList().stream()
        .filter(it -> it.getType().equals(type))
        .findFirst();
  }

  /** The request with one more true condition. */
  public static CertificateSigningRequest with(
      CertificateSigningRequest request, String type, String reason, String message, Instant now) {
    var next = request.toBuilder();
    next.getStatusBuilder()
        .addConditionsBuilder()
        .setType(type)
        .setStatus("True")
        .setReason(reason)
        .setMessage(message)
        .setLastUpdateTime(Timestamps.of(now))
        .setLastTransitionTime(Timestamps.of(now));
    return next.build();
  }

  /** When the issued certificate ends; empty if there is none that can be read. */
  public static Optional<Instant> expiry(CertificateSigningRequest request) {
    ByteString pem = request.getStatus().getCertificate();
    try {
      return !pem.isEmpty()
              && CertificateFactory.getInstance("X.509").generateCertificate(pem.newInput())
                  instanceof X509Certificate leaf
          ? Optional.of(leaf.getNotAfter().toInstant())
          : Optional.empty();
    } catch (CertificateException _) {
      return Optional.empty();
    }
  }

  /** The permission to {@code sign} or {@code approve} for a signer. */
  public static Permission onSigners(String verb) {
    return new Permission(KIND.type().group(), "signers", List.of(verb));
  }
}
