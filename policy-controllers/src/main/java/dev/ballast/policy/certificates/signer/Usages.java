package dev.ballast.policy.certificates.signer;

import static java.util.Map.entry;

import dev.ballast.policy.certificates.InvalidRequestException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;

/**
 * What {@code spec.usages} becomes in a certificate.
 *
 * @param keyUsage the bits of the key usage
 * @param purposes the extended key usages
 */
record Usages(int keyUsage, List<KeyPurposeId> purposes) {
  private static final Map<String, Integer> BITS =
      Map.of(
          "signing", KeyUsage.digitalSignature,
          "digital signature", KeyUsage.digitalSignature,
          "content commitment", KeyUsage.nonRepudiation,
          "key encipherment", KeyUsage.keyEncipherment,
          "key agreement", KeyUsage.keyAgreement,
          "data encipherment", KeyUsage.dataEncipherment,
          "cert sign", KeyUsage.keyCertSign,
          "crl sign", KeyUsage.cRLSign,
          "encipher only", KeyUsage.encipherOnly,
          "decipher only", KeyUsage.decipherOnly);

  private static final Map<String, KeyPurposeId> PURPOSES =
      Map.ofEntries(
          entry("any", KeyPurposeId.anyExtendedKeyUsage),
          entry("server auth", KeyPurposeId.id_kp_serverAuth),
          entry("client auth", KeyPurposeId.id_kp_clientAuth),
          entry("code signing", KeyPurposeId.id_kp_codeSigning),
          entry("email protection", KeyPurposeId.id_kp_emailProtection),
          entry("s/mime", KeyPurposeId.id_kp_emailProtection),
          entry("ipsec end system", KeyPurposeId.id_kp_ipsecEndSystem),
          entry("ipsec tunnel", KeyPurposeId.id_kp_ipsecTunnel),
          entry("ipsec user", KeyPurposeId.id_kp_ipsecUser),
          entry("timestamping", KeyPurposeId.id_kp_timeStamping),
          entry("ocsp signing", KeyPurposeId.id_kp_OCSPSigning),
          entry("microsoft sgc", KeyPurposeId.id_kp_msSGC),
          entry("netscape sgc", KeyPurposeId.id_kp_nsSGC));

  static Usages of(List<String> names) throws InvalidRequestException {
    int bits = 0;
    Set<KeyPurposeId> purposes = new TreeSet<>(Comparator.comparing(KeyPurposeId::getId));
    for (String name : names) {
      if (BITS.containsKey(name)) {
        bits |= BITS.get(name);
      } else if (PURPOSES.containsKey(name)) {
        purposes.add(PURPOSES.get(name));
      } else {
        throw new InvalidRequestException("'" + name + "' is not a usage");
      }
    }
    return new Usages(bits, List.copyOf(purposes));
  }
}
