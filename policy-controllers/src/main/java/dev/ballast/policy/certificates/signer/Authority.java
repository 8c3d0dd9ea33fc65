package dev.ballast.policy.certificates.signer;

import com.google.protobuf.ByteString;
import dev.ballast.policy.certificates.Pkcs10;
import dev.ballast.policy.keys.SigningKey;
import dev.ballast.support.PemFile;
import java.io.IOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** A CA's certificate, with the key that matches it. */
record Authority(X509Certificate certificate, SigningKey key) {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");
  private static final int SERIAL_BITS = 128;

  /** Throws {@link IllegalArgumentException}, naming the file that is at fault. */
  static Authority read(PemFile certificateFile, PemFile keyFile) {
    // The file may hold the key too.
    List<String> blocks =
        CERTIFICATE.matcher(certificateFile.read()).results().map(MatchResult::group).toList();
    if (blocks.size() != 1) {
      throw certificateFile.refusal(
          "holds " + blocks.size() + " PEM certificates, and must hold exactly one");
    }
    X509Certificate certificate;
    try {
      certificate =
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(ByteString.copyFromUtf8(blocks.getFirst()).newInput());
    } catch (CertificateException e) {
      throw certificateFile.refusal("holds a damaged certificate: " + e.getMessage());
    }
    SigningKey key = SigningKey.read(keyFile);
    if (!key.matches(certificate.getPublicKey())) {
      throw keyFile.refusal("is not the key of the certificate in " + certificateFile.path());
    }
    return new Authority(certificate, key);
  }

  Instant expiry() {
    return certificate.getNotAfter().toInstant();
  }

  /** One PEM block, with no chain. */
  ByteString issue(Pkcs10 asked, Usages usages, Validity validity) {
    try {
      var issuer = new JcaX509CertificateHolder(certificate);
      var builder =
          new X509v3CertificateBuilder(
              issuer.getSubject(),
              new BigInteger(SERIAL_BITS, new SecureRandom()),
              Date.from(validity.notBefore()),
              Date.from(validity.notAfter()),
              Locale.ROOT,
              asked.subject().name(),
              asked.publicKey());
      extend(builder, asked, usages, SubjectKeyIdentifier.fromExtensions(issuer.getExtensions()));
      byte[] der =
          builder
              .build(new JcaContentSignerBuilder(key.algorithm()).build(key.privateKey()))
              .getEncoded();
      String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
      return ByteString.copyFromUtf8(
          "-----BEGIN CERTIFICATE-----\n" + lines + "\n-----END CERTIFICATE-----\n");
    } catch (IOException | CertificateException | OperatorCreationException e) {
      throw new IllegalStateException("the CA cannot sign", e);
    }
  }

  private static void extend(
      X509v3CertificateBuilder builder,
      Pkcs10 asked,
      Usages usages,
      @Nullable SubjectKeyIdentifier issuerKey)
      throws IOException {
    if (usages.keyUsage() != 0) {
      builder.addExtension(Extension.keyUsage, true, new KeyUsage(usages.keyUsage()));
    }
    if (!usages.purposes().isEmpty()) {
      builder.addExtension(
          Extension.extendedKeyUsage,
          false,
          new ExtendedKeyUsage(usages.purposes().toArray(KeyPurposeId[]::new)));
    }
    builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
    if (issuerKey != null) {
      builder.addExtension(
          Extension.authorityKeyIdentifier,
          false,
          new AuthorityKeyIdentifier(issuerKey.getKeyIdentifier()));
    }
    if (!asked.alternativeNames().isEmpty()) {
      // RFC 5280 makes them critical when they are the only names.
      builder.addExtension(
          Extension.subjectAlternativeName,
          asked.subject().attributes().isEmpty(),
          new GeneralNames(asked.alternativeNames().toArray(GeneralName[]::new)));
    }
  }
}
