package dev.ballast.policy.certificates.signer;

import static dev.ballast.policy.Samples.EC;
import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.RSA;
import static dev.ballast.policy.Samples.items;
import static dev.ballast.policy.Samples.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.ballast.api.Flags;
import dev.ballast.api.GoDuration;
import dev.ballast.policy.Samples;
import dev.ballast.policy.certificates.Pkcs10;
import dev.ballast.policy.certificates.Signer;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorityTest {
  private static final Instant LATER = NOW.plus(Duration.ofDays(3650));

  @TempDir Path folder;

  private AuthorityFiles write(KeyPair certified, KeyPair key) throws Exception {
    return new AuthorityFiles(
        Samples.file(folder, "cert", Samples.ca(certified, LATER)),
        Samples.file(folder, "key", Samples.pkcs8(key)));
  }

  private static X509Certificate issue(Authority authority, ByteString request, String usages)
      throws Exception {
    ByteString pem =
        authority.issue(Pkcs10.parse(request), Usages.of(items(usages)), new Validity(NOW, LATER));
    assertThat(pem.toStringUtf8()).containsOnlyOnce("BEGIN");
    return (X509Certificate)
        CertificateFactory.getInstance("X.509").generateCertificate(pem.newInput());
  }

  @ParameterizedTest
  @CsvSource({
    "RSA, SHA256withRSA",
    "secp256r1, SHA256withECDSA",
    "secp384r1, SHA384withECDSA",
    "secp521r1, SHA512withECDSA",
    "Ed25519, Ed25519"
  })
  void eachSortOfKeySignsAndIsSigned(String type, String algorithm) throws Exception {
    KeyPair keys = Samples.keys(type);
    X509Certificate issued =
        issue(
            write(keys, keys).current(), Samples.pkcs10(keys, new X500Name("CN=a")), "client auth");
    issued.verify(keys.getPublic());
    assertThat(issued.getSigAlgName()).isEqualTo(algorithm);
    assertThat(issued.getPublicKey()).isEqualTo(keys.getPublic());
  }

  @Test
  void nothingIsCopiedFromARequestButItsKeyAndItsCheckedNames() throws Exception {
    var greedy =
        new Extensions(
            new Extension[] {
              Extension.create(Extension.basicConstraints, true, new BasicConstraints(true)),
              Extension.create(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)),
              Extension.create(
                  Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(new byte[1])),
              Samples.names(List.of("dir", "ip", "dns"))
            });
    var subject = new X500Name("CN=admin,UID=0,1.3.6.1.4.1.57683.2=root,CN=Zo\u00eb,O=dev,C=SE");

    X509Certificate issued =
        issue(
            write(EC, EC).current(),
            Samples.pkcs10(EC, subject, greedy),
            "digital signature, client auth");

    var holder = new JcaX509CertificateHolder(issued);
    assertThat(holder.getSubject()).hasToString("C=SE,O=dev,CN=Zo\u00eb");
    assertThat(issued.getBasicConstraints()).isEqualTo(-1);
    assertThat(issued.getCriticalExtensionOIDs())
        .containsOnly(Extension.basicConstraints.getId(), Extension.keyUsage.getId());
    assertThat(issued.getNonCriticalExtensionOIDs())
        .containsOnly(
            Extension.extendedKeyUsage.getId(),
            Extension.authorityKeyIdentifier.getId(),
            Extension.subjectAlternativeName.getId());
    assertThat(KeyUsage.fromExtensions(holder.getExtensions()))
        .isEqualTo(new KeyUsage(KeyUsage.digitalSignature));
    assertThat(issued.getExtendedKeyUsage()).containsExactly("1.3.6.1.5.5.7.3.2");
    assertThat(issued.getSubjectAlternativeNames())
        .containsExactly(List.of(2, "a.example"), List.of(7, "192.0.2.1"));
    assertThat(AuthorityKeyIdentifier.fromExtensions(holder.getExtensions()))
        .isEqualTo(new AuthorityKeyIdentifier(new byte[] {1, 2, 3}));
    assertThat(issued.getSerialNumber().bitLength()).isBetween(64, 128);
  }

  @Test
  void anUnknownUsageIsRefused() {
    assertThatThrownBy(() -> Usages.of(List.of("everything"))).hasMessageContaining("'everything'");
  }

  @ParameterizedTest
  @CsvSource({
    "8760h, , 87600h, 8759h55m",
    "8760h, 3600, 87600h, 1h",
    "8760h, 28799, 87600h, 7h59m59s",
    "8760h, 28800, 87600h, 7h55m",
    "8760h, 1, 87600h, 10m",
    "1h, 7200, 87600h, 1h",
    "8760h, , 24h, 24h",
    "8760h, , 0s,"
  })
  void aLifeIsTheShortestOfTheFlagTheRequestAndTheCa(
      String flag, Integer asked, String caLeft, String life) {
    var spec = CertificateSigningRequestSpec.newBuilder();
    Optional.ofNullable(asked).ifPresent(spec::setExpirationSeconds);
    assertThat(
            Validity.of(
                spec.build(), GoDuration.parse(flag), NOW.plus(GoDuration.parse(caLeft)), NOW))
        .isEqualTo(
            Optional.ofNullable(life)
                .map(it -> new Validity(NOW.minusSeconds(300), NOW.plus(GoDuration.parse(it)))));
  }

  @Test
  void aReplacedPairIsUsedOnceBothHalvesMatch() throws Exception {
    AuthorityFiles files = write(EC, EC);
    Samples.file(folder, "cert", Samples.ca(RSA, LATER));
    assertThat(files.current().certificate().getPublicKey()).isEqualTo(EC.getPublic());
    Files.delete(folder.resolve("key.pem"));
    assertThat(files.current().certificate().getPublicKey()).isEqualTo(EC.getPublic());
    Samples.file(folder, "key", Samples.pkcs8(RSA));
    assertThat(files.current().certificate().getPublicKey()).isEqualTo(RSA.getPublic());
  }

  private Flags flags(String given) throws Exception {
    Samples.file(folder, "cert", "\uFEFF" + Samples.ca(EC, LATER).replace("\n", "\r\n"));
    Samples.file(folder, "two", Samples.ca(EC, LATER).repeat(2));
    Samples.file(folder, "key", Samples.pkcs8(EC));
    Samples.file(folder, "other", Samples.pkcs8(RSA));
    Map<String, String> flags = new HashMap<>();
    pairs(given)
        .forEach((name, file) ->
            flags.put(
                "cluster-signing-" + name + "-file", folder.resolve(file + ".pem").toString()));
    return Samples.flags(flags);
  }

  @Test
  void onlySignersWithFilesRun() throws Exception {
    assertThat(SigningFlags.skipped(flags(""))).isPresent();
    assertThat(SigningFlags.authorities(flags("cert=cert, key=key")))
        .containsOnlyKeys(Signer.values());
    Flags one = flags("kube-apiserver-client-cert=cert, kube-apiserver-client-key=key");
    assertThat(SigningFlags.skipped(one)).isEmpty();
    assertThat(SigningFlags.authorities(one)).containsOnlyKeys(Signer.KUBE_APISERVER_CLIENT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cert=cert                                   | must be given together
          kubelet-client-key=key                      | must be given together
          cert=cert, key=key, legacy-unknown-key=key  | cannot be mixed
          cert=two, key=key                           | holds 2 PEM certificates
          cert=key, key=key                           | holds 0 PEM certificates
          cert=absent, key=key                        | cannot be read
          cert=cert, key=other                        | is not the key of
          """)
  void badFlagsStopTheManager(String given, String cause) {
    assertThatThrownBy(() -> SigningFlags.check(flags(given)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }
}
