package dev.ballast.policy.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.object.Json;
import dev.ballast.policy.keys.SigningKey;
import dev.ballast.support.PemFile;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.V1;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.EdECPrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.asn1.x9.X9ECParameters;

/** Signs the JWTs of token Secrets, which have no expiry and no audience. */
final class TokenIssuer {
  private static final String CLAIM = "kubernetes.io/serviceaccount/";
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final SigningKey key;

  /** Throws {@link IllegalArgumentException} unless the file has a key that the server accepts. */
  TokenIssuer(PemFile file) {
    key = SigningKey.read(file);
    if (key.privateKey() instanceof EdECPrivateKey) {
      throw file.refusal("holds an EdDSA key: tokens need RSA or ECDSA");
    }
  }

  String issue(V1.ServiceAccount account, String secret) {
    Meta.ObjectMeta owner = account.getMetadata();
    Json claims =
        Json.EMPTY
            .with("iss", "kubernetes/serviceaccount")
            .with(CLAIM + "namespace", owner.getNamespace())
            .with(CLAIM + "secret.name", secret)
            .with(CLAIM + "service-account.name", owner.getName())
            .with(CLAIM + "service-account.uid", owner.getUid())
            .with("sub", "system:serviceaccount:" + owner.getNamespace() + ":" + owner.getName());
    boolean elliptic = key.privateKey() instanceof ECPrivateKey;
    try {
      Json header =
          Json.EMPTY
              .with("alg", (elliptic ? "ES" : "RS") + key.hashBits())
              .with(
                  "kid",
                  BASE64.encodeToString(MessageDigest.getInstance("SHA-256").digest(publicKey())));
      String content = encoded(header) + "." + encoded(claims);
      // JOSE wants an elliptic signature's two numbers side by side, and not in DER.
      String algorithm = key.algorithm() + (elliptic ? "inP1363Format" : "");
      return content + "." + BASE64.encodeToString(key.sign(algorithm, content.getBytes(UTF_8)));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("the service account key cannot sign", e);
    }
  }

  /** The public key's DER. It is derived, since a key file need not hold it. */
  private byte[] publicKey() throws GeneralSecurityException, IOException {
    if (key.privateKey() instanceof ECPrivateKey elliptic) {
      AlgorithmIdentifier algorithm =
          PrivateKeyInfo.getInstance(elliptic.getEncoded()).getPrivateKeyAlgorithm();
      X9ECParameters curve =
          ECNamedCurveTable.getByOID(ASN1ObjectIdentifier.getInstance(algorithm.getParameters()));
      return new SubjectPublicKeyInfo(
              algorithm, curve.getG().multiply(elliptic.getS()).getEncoded(false))
          .getEncoded();
    }
    var rsa = (RSAPrivateCrtKey) key.privateKey();
    return KeyFactory.getInstance("RSA")
        .generatePublic(new RSAPublicKeySpec(rsa.getModulus(), rsa.getPublicExponent()))
        .getEncoded();
  }

  private static String encoded(Json part) {
    return BASE64.encodeToString(part.toString().getBytes(UTF_8));
  }
}
