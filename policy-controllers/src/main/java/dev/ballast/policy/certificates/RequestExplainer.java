package dev.ballast.policy.certificates;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.ResourceType;
import dev.ballast.policy.certificates.Requests.State;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.GeneralName;

/** Says what a CertificateSigningRequest waits for, and whom its certificate would name. */
public final class RequestExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Requests.KIND.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("csr");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    return explain(evidence.require(Requests.KIND, key), now);
  }

  static Explanation explain(CertificateSigningRequest request, Instant now) {
    CertificateSigningRequestSpec spec = request.getSpec();
    List<String> details = new ArrayList<>();
    details.add("Asked by %s, in groups %s".formatted(spec.getUsername(), spec.getGroupsList()));
    details.add(
        "For signer %s, with usages %s".formatted(spec.getSignerName(), spec.getUsagesList()));
    String breach = "";
    try {
      Pkcs10 asked = Pkcs10.parse(spec.getRequest());
      details.add(
          "Names user %s, in groups %s"
              .formatted(asked.subject().commonName(), asked.subject().organizations()));
      asked.alternativeNames().forEach(name -> details.add("Also names " + text(name)));
      if (Signer.of(spec).isPresent()) {
        var _ = Signer.of(spec).orElseThrow().validate(spec);
      }
    } catch (InvalidRequestException e) {
      breach = Signer.of(spec).isPresent() ? String.valueOf(e.getMessage()) : "";
    }
    Retention.end(request).ifPresent(end -> details.add("The cleaner deletes it after " + end));
    State state = Requests.state(request);
    boolean doomed = !breach.isEmpty() && (state == State.PENDING || state == State.APPROVED);
    return new Explanation(
        doomed ? "It cannot be signed: " + breach : verdict(request, now),
        doomed ? List.of("Make a new request that keeps this rule.") : advice(request),
        details.stream().map(Line::of).toList(),
        Map.of());
  }

  private static String text(GeneralName name) {
    try {
      return name.getName() instanceof ASN1OctetString address
          ? InetAddress.getByAddress(address.getOctets()).getHostAddress()
          : name.getName().toString();
    } catch (UnknownHostException _) {
      return "an address of the wrong length";
    }
  }

  private static String verdict(CertificateSigningRequest request, Instant now) {
    return switch (Requests.state(request)) {
      case PENDING -> "It waits for approval";
      case APPROVED -> "It is approved, and waits for its signer";
      case DENIED -> "It was denied" + cause(request, Requests.DENIED);
      case FAILED -> "It has failed" + cause(request, Requests.FAILED);
      case ISSUED ->
          Requests.expiry(request)
              .map(end ->
                  "Its certificate is issued, and "
                      + (end.isAfter(now) ? "lasts until " : "expired at ")
                      + end)
              .orElse("Its certificate is issued, but cannot be read");
    };
  }

  private static String cause(CertificateSigningRequest request, String type) {
    return Requests.condition(request, type)
        .map(it -> " (%s): %s".formatted(it.getReason(), it.getMessage()))
        .orElse("");
  }

  private static List<String> advice(CertificateSigningRequest request) {
    Optional<Signer> signer = Signer.of(request.getSpec());
    String approve =
        "If the names below are right, run: kubectl certificate approve "
            + request.getMetadata().getName();
    return switch (Requests.state(request)) {
      case PENDING ->
          signer.equals(Optional.of(Signer.KUBELET_CLIENT))
              ? List.of(
                  "It is approved unattended once its requester may create"
                      + " certificatesigningrequests/nodeclient, or /selfnodeclient for its own"
                      + " name.",
                  approve)
              : List.of(approve);
      case APPROVED ->
          List.of(
              signer.isPresent()
                  ? "Check that the manager has --cluster-signing files for this signer, and that"
                      + " their CA has not expired."
                  : "Check the controller that signs for this name: no controller-manager does.");
      case DENIED, FAILED -> List.of("That is final: make a new request.");
      case ISSUED -> List.of();
    };
  }

  @Override
  public boolean joinsTriage() {
    return false;
  }
}
