package dev.ballast.policy.certificates.signer;

import dev.ballast.api.Controller;
import dev.ballast.api.Events;
import dev.ballast.api.Flags;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Writer;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.policy.certificates.InvalidRequestException;
import dev.ballast.policy.certificates.Pkcs10;
import dev.ballast.policy.certificates.Requests;
import dev.ballast.policy.certificates.Requests.State;
import dev.ballast.policy.certificates.Signer;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Signs each approved request that keeps its signer's rules, and fails each that does not. */
public final class RequestSigner implements Reconciler<CertificateSigningRequest> {
  public static final String NAME = "certificatesigningrequest-signing-controller";

  private static final String INVALID = "SignerValidationFailure";

  private final Map<Signer, AuthorityFiles> authorities;
  private final Duration longest;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;

  private RequestSigner(Flags flags, Writer writer, Events events, InstantSource clock) {
    this.authorities = SigningFlags.authorities(flags);
    this.longest = flags.get(SigningFlags.DURATION);
    this.writer = writer;
    this.events = events;
    this.clock = clock;
  }

  public static Controller<CertificateSigningRequest> controller() {
    return Controller.of(NAME, Requests.KIND)
        .alias("csrsigning")
        .account(Requests.ACCOUNT)
        .queueName("certificate")
        .flags(SigningFlags.all())
        .mayOn(Requests.KIND, "status", "update")
        .mayOnly(
            Requests.onSigners("sign"),
            "",
            Stream.of(Signer.values()).map(Signer::signerName).toArray(String[]::new))
        .rivalWrites(Requests.KIND.type(), "status")
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(200), Duration.ofSeconds(30)))
        .runs(term -> new RequestSigner(term.flags(), term.writer(), term.events(), term.clock()));
  }

  @Override
  public Result reconcile(CertificateSigningRequest request) {
    Signer signer = Signer.of(request.getSpec()).orElse(null);
    AuthorityFiles files = authorities.get(signer);
    if (signer == null || files == null || Requests.state(request) != State.APPROVED) {
      return Result.done();
    }
    try {
      return sign(request, signer.validate(request.getSpec()), files.current());
    } catch (InvalidRequestException e) {
      String rule = String.valueOf(e.getMessage());
      writer.update(
          Requests.KIND,
          Requests.with(request, Requests.FAILED, INVALID, rule, clock.instant()),
          "status");
      events.warning(Requests.KIND, request, INVALID, rule);
      return Result.done();
    }
  }

  private Result sign(CertificateSigningRequest request, Pkcs10 asked, Authority authority)
      throws InvalidRequestException {
    Usages usages = Usages.of(request.getSpec().getUsagesList());
    Optional<Validity> validity =
        Validity.of(request.getSpec(), longest, authority.expiry(), clock.instant());
    if (validity.isEmpty()) {
      events.warning(
          Requests.KIND,
          request,
          "SignerExpired",
          "The signer's CA expired at %s: replace its files".formatted(authority.expiry()));
      return Result.retry();
    }
    var issued = request.toBuilder();
    issued.getStatusBuilder().setCertificate(authority.issue(asked, usages, validity.get()));
    writer.update(Requests.KIND, issued.build(), "status");
    return Result.done();
  }
}
