package dev.ballast.runtime.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Reads certificates and private keys from PEM text, which may hold both. */
public final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----([A-Za-z0-9+/=\\s]*+)-----END ");

  private Pem() {}

  /** The certificates in {@code pem}, in order; at least one. */
  public static List<X509Certificate> certificates(String pem) throws GeneralSecurityException {
    var factory = CertificateFactory.getInstance("X.509");
    var found = new ArrayList<X509Certificate>();
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      if (block.group(1).equals("CERTIFICATE")) {
        found.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der(block))));
      }
    }
    if (found.isEmpty()) {
      throw new CertificateException("it holds no PEM certificate");
    }
    return List.copyOf(found);
  }

  /** The PKCS#8, PKCS#1 or SEC1 key in {@code pem}, whose algorithm is {@code publicKey}'s. */
  static PrivateKey privateKey(String pem, PublicKey publicKey) throws GeneralSecurityException {
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      String label = block.group(1);
      if (label.endsWith("PRIVATE KEY") && !label.startsWith("ENCRYPTED")) {
        var factory = KeyFactory.getInstance(publicKey.getAlgorithm());
        return switch (label) {
          case "PRIVATE KEY" -> factory.generatePrivate(new PKCS8EncodedKeySpec(der(block)));
          case "RSA PRIVATE KEY" -> (PrivateKey) factory.translateKey(new Pkcs1(der(block)));
          default -> factory.generatePrivate(Sec1.toPkcs8(der(block), publicKey));
        };
      }
    }
    throw new KeyException("it holds no unencrypted PEM private key");
  }

  private static byte[] der(Matcher block) throws GeneralSecurityException {
    try {
      return Base64.getMimeDecoder().decode(block.group(2));
    } catch (IllegalArgumentException e) {
      throw new GeneralSecurityException("its " + block.group(1) + " block is cut short", e);
    }
  }

  /**
   * The form that kubeadm writes. The JDK reads it from a key, though from no key specification.
   */
  private static final class Pkcs1 implements PrivateKey {
    private static final long serialVersionUID = 1;
    private final byte[] encoded;

    Pkcs1(byte[] encoded) {
      this.encoded = encoded;
    }

    @Override
    public String getAlgorithm() {
      return "RSA";
    }

    @Override
    public String getFormat() {
      return "PKCS#1";
    }

    @Override
    public byte[] getEncoded() {
      return encoded.clone();
    }
  }

  /** The one form that the JDK cannot read. Only this class loads Bouncy Castle. */
  private static final class Sec1 {
    static PKCS8EncodedKeySpec toPkcs8(byte[] key, PublicKey publicKey) throws KeyException {
      try {
        var curve = SubjectPublicKeyInfo.getInstance(publicKey.getEncoded()).getAlgorithm();
        return new PKCS8EncodedKeySpec(
            new PrivateKeyInfo(curve, ECPrivateKey.getInstance(key)).getEncoded());
      } catch (IOException | IllegalArgumentException | IllegalStateException e) {
        throw new KeyException("its private key is damaged", e);
      }
    }
  }
}
