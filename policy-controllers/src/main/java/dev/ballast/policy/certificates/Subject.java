package dev.ballast.policy.certificates;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1BMPString;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1IA5String;
import org.bouncycastle.asn1.ASN1NumericString;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1PrintableString;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.ASN1T61String;
import org.bouncycastle.asn1.ASN1UTF8String;
import org.bouncycastle.asn1.DERPrintableString;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/**
 * The standard attributes of a request's subject. The rules check this value and the certificate is
 * written from it, so nothing else in the request's bytes can name anybody.
 *
 * @param attributes the values of each attribute, in the order in which they are written
 */
public record Subject(Map<ASN1ObjectIdentifier, List<String>> attributes) {
  private static final List<ASN1ObjectIdentifier> STANDARD =
      List.of(
          BCStyle.C,
          BCStyle.ST,
          BCStyle.L,
          BCStyle.STREET,
          BCStyle.POSTAL_CODE,
          BCStyle.O,
          BCStyle.OU,
          BCStyle.CN,
          BCStyle.SERIALNUMBER);

  /** Of these, only the last value counts, as it does for kubectl and the API server. */
  private static final Set<ASN1ObjectIdentifier> SINGLE = Set.of(BCStyle.CN, BCStyle.SERIALNUMBER);

  static Subject of(X500Name name) throws InvalidRequestException {
    List<AttributeTypeAndValue> all =
        Stream.of(name.getRDNs()).flatMap(rdn -> Stream.of(rdn.getTypesAndValues())).toList();
    Map<ASN1ObjectIdentifier, List<String>> attributes = new LinkedHashMap<>();
    for (ASN1ObjectIdentifier type : STANDARD) {
      List<String> values = new ArrayList<>();
      for (AttributeTypeAndValue attribute : all) {
        if (attribute.getType().equals(type)) {
          values.add(text(attribute));
        }
      }
      if (!values.isEmpty() && !SINGLE.contains(type)) {
        attributes.put(type, List.copyOf(values));
      } else if (!values.isEmpty() && !values.getLast().isEmpty()) {
        attributes.put(type, List.of(values.getLast()));
      }
    }
    return new Subject(Collections.unmodifiableMap(attributes));
  }

  // kubectl hides a value of any other type from the person who approves.
  private static String text(AttributeTypeAndValue attribute) throws InvalidRequestException {
    return switch (attribute.getValue()) {
      case ASN1UTF8String _,
          ASN1PrintableString _,
          ASN1IA5String _,
          ASN1T61String _,
          ASN1BMPString _,
          ASN1NumericString _ ->
          ((ASN1String) attribute.getValue()).getString();
      default ->
          throw new InvalidRequestException(
              "the subject's attribute " + attribute.getType() + " is not text");
    };
  }

  /** The user that the certificate logs in as; may be empty. */
  public String commonName() {
    return String.join("", attributes.getOrDefault(BCStyle.CN, List.of()));
  }

  /** That user's groups. */
  public List<String> organizations() {
    return attributes.getOrDefault(BCStyle.O, List.of());
  }

  /** The name to write in a certificate. */
  public X500Name name() {
    return new X500Name(
        attributes.entrySet().stream()
            .map(it ->
                new RDN(
                    it.getValue().stream()
                        .map(value -> new AttributeTypeAndValue(it.getKey(), encoded(value)))
                        .toArray(AttributeTypeAndValue[]::new)))
            .toArray(RDN[]::new));
  }

  private static ASN1Encodable encoded(String value) {
    return ASN1PrintableString.isPrintableString(value)
        ? new DERPrintableString(value)
        : new DERUTF8String(value);
  }
}
