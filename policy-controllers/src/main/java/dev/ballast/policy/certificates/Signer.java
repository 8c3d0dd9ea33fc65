package dev.ballast.policy.certificates;

import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.GeneralName;

/** Kubernetes' four signers, and the rules that no approval waives. */
public enum Signer {
  KUBELET_CLIENT("kube-apiserver-client-kubelet"),
  KUBELET_SERVING("kubelet-serving"),
  KUBE_APISERVER_CLIENT("kube-apiserver-client"),
  LEGACY_UNKNOWN("legacy-unknown");

  private static final String SIGNATURE = "digital signature";
  private static final String ENCIPHERMENT = "key encipherment";
  private static final String CLIENT = "client auth";
  private static final String SERVER = "server auth";

  private final String signerName;

  Signer(String name) {
    this.signerName = "kubernetes.io/" + name;
  }

  /** The signer that a request asks; empty for somebody else's. */
  public static Optional<Signer> of(CertificateSigningRequestSpec spec) {
    return Stream.of(values()).filter(it -> it.signerName.equals(spec.getSignerName())).findFirst();
  }

  /** Its name in {@code spec.signerName}. */
  public String signerName() {
    return signerName;
  }

  /** What the request asks for, if that is within this signer's rules. */
  public Pkcs10 validate(CertificateSigningRequestSpec spec) throws InvalidRequestException {
    Pkcs10 asked = Pkcs10.parse(spec.getRequest());
    List<String> usages = spec.getUsagesList();
    switch (this) {
      case KUBELET_CLIENT -> {
        requireNode(asked.subject());
        require(asked.alternativeNames().isEmpty(), "subject alternative names are not allowed");
        requireUsages(usages, List.of(SIGNATURE, CLIENT));
      }
      case KUBELET_SERVING -> {
        requireNode(asked.subject());
        require(
            asked.hasName(GeneralName.dNSName, GeneralName.iPAddress),
            "a DNS or IP subject alternative name is required");
        require(
            !asked.hasName(GeneralName.rfc822Name, GeneralName.uniformResourceIdentifier),
            "email and URI subject alternative names are not allowed");
        requireUsages(usages, List.of(SIGNATURE, SERVER));
      }
      case KUBE_APISERVER_CLIENT -> requireUsages(usages, List.of(CLIENT));
      case LEGACY_UNKNOWN -> {}
    }
    return asked;
  }

  private static void requireNode(Subject subject) throws InvalidRequestException {
    require(
        subject.organizations().equals(List.of("system:nodes")),
        "the subject's only organization must be system:nodes");
    require(
        subject.commonName().startsWith("system:node:"),
        "the subject's common name must begin with system:node:");
  }

  private static void requireUsages(List<String> usages, List<String> required)
      throws InvalidRequestException {
    for (String usage : required) {
      require(usages.contains(usage), "spec.usages must include '" + usage + "'");
    }
    for (String usage : usages) {
      require(
          required.contains(usage) || usage.equals(SIGNATURE) || usage.equals(ENCIPHERMENT),
          "spec.usages may not include '" + usage + "'");
    }
  }

  private static void require(boolean holds, String rule) throws InvalidRequestException {
    if (!holds) {
      throw new InvalidRequestException(rule);
    }
  }
}
