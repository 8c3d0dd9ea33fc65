package dev.ballast.policy.certificates.approver;

import dev.ballast.api.Controller;
import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Writer;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.policy.certificates.InvalidRequestException;
import dev.ballast.policy.certificates.Requests;
import dev.ballast.policy.certificates.Requests.State;
import dev.ballast.policy.certificates.Signer;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Approves a kubelet's client certificate if its requester may have one. It never denies. */
public final class RequestApprover implements Reconciler<CertificateSigningRequest> {
  /** A role that is granted late takes effect within this time. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private final Writer writer;
  private final Events events;
  private final InstantSource clock;
  private final Memory<AtomicBoolean> warned;

  private RequestApprover(
      Writer writer, Events events, InstantSource clock, Memory<AtomicBoolean> warned) {
    this.writer = writer;
    this.events = events;
    this.clock = clock;
    this.warned = warned;
  }

  public static Controller<CertificateSigningRequest> controller() {
    return Controller.of("certificatesigningrequest-approving-controller", Requests.KIND)
        .alias("csrapproving")
        .account(Requests.ACCOUNT)
        .queueName("certificate")
        .mayOn(Requests.KIND, "approval", "update")
        .mayOnly(Requests.onSigners("approve"), "", Signer.KUBELET_CLIENT.signerName())
        .may(AccessReviews.KIND, "create")
        .rivalWrites(Requests.KIND.type(), "approval")
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(200), LONGEST_WAIT))
        .runs(term ->
            new RequestApprover(
                term.writer(),
                term.events(),
                term.clock(),
                term.memory(Requests.KIND, AtomicBoolean::new)));
  }

  @Override
  public Result reconcile(CertificateSigningRequest request) {
    CertificateSigningRequestSpec spec = request.getSpec();
    if (!spec.getSignerName().equals(Signer.KUBELET_CLIENT.signerName())
        || Requests.state(request) != State.PENDING) {
      return Result.done();
    }
    List<String> subresources;
    try {
      subresources =
          AccessReviews.subresources(
              spec, Signer.KUBELET_CLIENT.validate(spec).subject().commonName());
    } catch (InvalidRequestException e) {
      warnOnce(request, String.valueOf(e.getMessage()));
      return Result.done();
    }
    for (String subresource : subresources) {
      if (isAllowed(spec, subresource)) {
        String message =
            "%s may create certificatesigningrequests/%s"
                .formatted(spec.getUsername(), subresource);
        writer.update(
            Requests.KIND,
            Requests.with(request, Requests.APPROVED, "AutoApproved", message, clock.instant()),
            "approval");
        return Result.done();
      }
    }
    warnOnce(
        request,
        "%s may not create certificatesigningrequests/%s"
            .formatted(spec.getUsername(), String.join(" or /", subresources)));
    return Result.retry();
  }

  private boolean isAllowed(CertificateSigningRequestSpec spec, String subresource) {
    return writer
        .create(AccessReviews.KIND, AccessReviews.of(spec, subresource))
        .at("status", "allowed")
        .isTrue();
  }

  private void warnOnce(CertificateSigningRequest request, String cause) {
    if (!warned.of(Requests.KIND.metadata(request)).getAndSet(true)) {
      events.warning(Requests.KIND, request, "NotAutoApproved", cause);
    }
  }
}
