package dev.ballast.policy.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import io.kubernetes.client.proto.V1;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The signatures by which a joining node, which has only a token, trusts the cluster's address. */
public final class ClusterInfo {
  public static final Key KEY = new Key("kube-public", "cluster-info");
  public static final Kind<V1.ConfigMap> KIND =
      Kinds.CONFIG_MAP
          .where("metadata.namespace", KEY.namespace())
          .where("metadata.name", KEY.name());

  private static final String CONTENT = "kubeconfig";
  private static final String PREFIX = "jws-kubeconfig-";
  private static final String HMAC = "HmacSHA256";
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private ClusterInfo() {}

  /** The ConfigMap with a signature for each of {@code tokens}, and for no other. */
  public static V1.ConfigMap signedBy(List<V1.Secret> tokens, V1.ConfigMap current) {
    if (!current.containsData(CONTENT)) {
      return current;
    }
    var next = current.toBuilder();
    current.getDataMap().keySet().stream()
        .filter(key -> key.startsWith(PREFIX))
        .forEach(next::removeData);
    tokens.forEach(token ->
        next.putData(
            PREFIX + BootstrapTokens.id(token), signature(token, current.getDataOrThrow(CONTENT))));
    return next.build();
  }

  /** Whether it holds the signature that {@code kubeadm join} expects for the token. */
  public static boolean isSignedBy(V1.Secret token, V1.ConfigMap current) {
    return signature(token, current.getDataOrDefault(CONTENT, ""))
        .equals(current.getDataOrDefault(PREFIX + BootstrapTokens.id(token), ""));
  }

  // A JWS without its payload. kubeadm compares the text, so the header must be spelled just so.
  private static String signature(V1.Secret token, String content) {
    String header = encoded("{\"alg\":\"HS256\",\"kid\":\"" + BootstrapTokens.id(token) + "\"}");
    try {
      var mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(BootstrapTokens.secret(token).toByteArray(), HMAC));
      return header
          + ".."
          + BASE64.encodeToString(mac.doFinal((header + "." + encoded(content)).getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java has no " + HMAC, e);
    }
  }

  private static String encoded(String text) {
    return BASE64.encodeToString(text.getBytes(UTF_8));
  }
}
