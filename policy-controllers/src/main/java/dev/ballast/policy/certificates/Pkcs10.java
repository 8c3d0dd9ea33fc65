package dev.ballast.policy.certificates;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.pkcs.PKCSException;

/**
 * All that is taken from a request's PKCS#10. Its other extensions are dropped here, since a
 * request may ask to be a CA.
 *
 * @param publicKey the key that signed the request
 * @param subject whom it names
 * @param alternativeNames its DNS names, email addresses, IP addresses and URIs
 */
public record Pkcs10(
    SubjectPublicKeyInfo publicKey, Subject subject, List<GeneralName> alternativeNames) {
  private static final int LIMIT = 256 << 10;
  private static final List<Integer> NAME_TYPES =
      List.of(
          GeneralName.dNSName,
          GeneralName.rfc822Name,
          GeneralName.iPAddress,
          GeneralName.uniformResourceIdentifier);

  /** Reads {@code spec.request}, and checks its signature. */
  public static Pkcs10 parse(ByteString pem) throws InvalidRequestException {
    if (pem.size() > LIMIT) {
      throw new InvalidRequestException("spec.request is over the limit of 256 KiB");
    }
    try (var parser = new PEMParser(new StringReader(pem.toStringUtf8()))) {
      if (!(parser.readObject() instanceof PKCS10CertificationRequest request)) {
        throw new InvalidRequestException(
            "spec.request does not begin with a PEM certificate request");
      }
      SubjectPublicKeyInfo key = request.getSubjectPublicKeyInfo();
      if (!request.isSignatureValid(
          new JcaContentVerifierProviderBuilder()
              .build(new JcaPEMKeyConverter().getPublicKey(key)))) {
        throw new InvalidRequestException("spec.request is not signed by its own key");
      }
      return new Pkcs10(key, Subject.of(request.getSubject()), alternativeNames(request));
    } catch (IOException | OperatorCreationException | PKCSException | RuntimeException e) {
      throw new InvalidRequestException(
          "spec.request cannot be read: %.200s".formatted(e.getMessage()));
    }
  }

  private static List<GeneralName> alternativeNames(PKCS10CertificationRequest request)
      throws InvalidRequestException {
    List<ASN1Encodable> lists =
        Stream.of(request.getAttributes(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest))
            .flatMap(attribute -> Stream.of(attribute.getAttributeValues()))
            .toList();
    if (lists.size() > 1) {
      // Readers differ on which one counts, so the approver may have seen other names.
      throw new InvalidRequestException("spec.request has more than one list of extensions");
    }
    GeneralNames names =
        lists.isEmpty()
            ? null
            : GeneralNames.fromExtensions(
                Extensions.getInstance(lists.getFirst()), Extension.subjectAlternativeName);
    return names == null
        ? List.of()
        : NAME_TYPES.stream()
            .flatMap(type -> Stream.of(names.getNames()).filter(name -> name.getTagNo() == type))
            .toList();
  }

  /** Whether it has an alternative name of one of these {@link GeneralName} types. */
  boolean hasName(int type, int otherType) {
    return alternativeNames.stream()
        .anyMatch(it -> it.getTagNo() == type || it.getTagNo() == otherType);
  }
}
