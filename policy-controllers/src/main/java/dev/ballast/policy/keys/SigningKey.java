package dev.ballast.policy.keys;

import dev.ballast.support.PemFile;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.EdECPrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** A private key, which nothing prints. */
public final class SigningKey {
  private final PrivateKey key;

  private SigningKey(PrivateKey key) {
    this.key = key;
  }

  /**
   * Reads the file's first key, as PKCS#1, SEC1 or PKCS#8, or throws {@link
   * IllegalArgumentException}.
   */
  public static SigningKey read(PemFile file) {
    PrivateKey key = firstKey(file);
    return switch (key) {
      case RSAPrivateCrtKey _, ECPrivateKey _, EdECPrivateKey _ -> new SigningKey(key).proven(file);
      default -> throw file.refusal("holds a " + key.getAlgorithm() + " key: use RSA or ECDSA");
    };
  }

  // The parser's own messages are dropped, since they may quote the key.
  private static PrivateKey firstKey(PemFile file) {
    var converter = new JcaPEMKeyConverter();
    try (var parser = new PEMParser(new StringReader(file.read()))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        switch (block) {
          case PEMKeyPair pair -> {
            return converter.getPrivateKey(pair.getPrivateKeyInfo());
          }
          case PrivateKeyInfo info -> {
            return converter.getPrivateKey(info);
          }
          case PEMEncryptedKeyPair _, PKCS8EncryptedPrivateKeyInfo _ ->
              throw file.refusal(
                  "holds an encrypted key: remove its passphrase with 'openssl pkey'");
          default -> {}
        }
      }
    } catch (IOException | IllegalStateException _) {
      throw file.refusal("holds a PEM block that is damaged, or not PKCS#1, SEC1 or PKCS#8");
    }
    throw file.refusal("holds no PEM private key");
  }

  private SigningKey proven(PemFile file) {
    try {
      var _ = sign(algorithm(), new byte[1]);
      return this;
    } catch (GeneralSecurityException _) {
      throw file.refusal(
          "holds a key that cannot sign: it is damaged, or its curve is not P-256, P-384 or P-521");
    }
  }

  public PrivateKey privateKey() {
    return key;
  }

  /** The size of the hash that suits the key. */
  public int hashBits() {
    return key instanceof ECPrivateKey ec
        ? Math.clamp(ec.getParams().getOrder().bitLength(), 256, 512)
        : 256;
  }

  /** The JDK's name of the signature that the stock manager makes with such a key. */
  public String algorithm() {
    return switch (key) {
      case ECPrivateKey _ -> "SHA" + hashBits() + "withECDSA";
      case EdECPrivateKey edwards -> edwards.getParams().getName();
      default -> "SHA256withRSA";
    };
  }

  public byte[] sign(String algorithm, byte[] content) throws GeneralSecurityException {
    var signature = Signature.getInstance(algorithm);
    signature.initSign(key);
    signature.update(content);
    return signature.sign();
  }

  /** Whether {@code publicKey} verifies what this key signs. */
  public boolean matches(PublicKey publicKey) {
    byte[] probe = publicKey.getEncoded();
    try {
      var verifier = Signature.getInstance(algorithm());
      verifier.initVerify(publicKey);
      verifier.update(probe);
      return verifier.verify(sign(algorithm(), probe));
    } catch (GeneralSecurityException _) {
      return false;
    }
  }
}
