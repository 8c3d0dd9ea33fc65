package dev.ballast.policy.tokens;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What a service account's token Secret says, and should hold. */
public final class TokenSecrets {
  public static final String TYPE = "kubernetes.io/service-account-token";
  public static final Kind<V1.Secret> KIND = Kinds.SECRET.where("type", TYPE);

  private static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";
  private static final String ACCOUNT_UID = "kubernetes.io/service-account.uid";
  private static final String TOKEN = "token";
  private static final String NAMESPACE = "namespace";
  private static final String CA = "ca.crt";
  private static final Duration WAIT_FOR_ACCOUNT = Duration.ofMinutes(1);
  private static final Pattern NO_PATH_SEGMENT =
      Pattern.compile("\\.{0,2}|.*[/%].*", Pattern.DOTALL);

  private TokenSecrets() {}

  /** The account that it names. */
  public static Key account(V1.Secret secret) {
    return new Key(
        secret.getMetadata().getNamespace(),
        secret.getMetadata().getAnnotationsOrDefault(ACCOUNT_NAME, ""));
  }

  /** Whether the server can be asked for that account. */
  public static boolean namesAnAccount(V1.Secret secret) {
    return !NO_PATH_SEGMENT.matcher(account(secret).name()).matches();
  }

  /** The UID that its account must have; empty for any. */
  static String accountUid(V1.Secret secret) {
    return secret.getMetadata().getAnnotationsOrDefault(ACCOUNT_UID, "");
  }

  /** Whether an account of the right name is the Secret's own, and not a namesake. */
  public static boolean belongsTo(V1.Secret secret, V1.ServiceAccount account) {
    return accountUid(secret).isEmpty()
        || accountUid(secret).equals(account.getMetadata().getUid());
  }

  /** Whether the account lists the Secret, which marks it as generated. */
  public static boolean isListed(String secret, V1.ServiceAccount account) {
    return account.getSecretsList().stream()
        .anyMatch(reference -> reference.getName().equals(secret));
  }

  public static boolean hasToken(V1.Secret secret) {
    return has(secret, TOKEN);
  }

  /**
   * Until when it is kept without an account. A Secret that never had one may have been applied
   * just before it.
   */
  public static Instant keptUntil(V1.Secret secret) {
    return hasToken(secret) || !accountUid(secret).isEmpty()
        ? Instant.EPOCH
        : Timestamps.read(secret.getMetadata().getCreationTimestamp()).plus(WAIT_FOR_ACCOUNT);
  }

  static boolean isFilled(V1.Secret secret, ByteString rootCa) {
    return hasToken(secret)
        && has(secret, NAMESPACE)
        && (rootCa.isEmpty() || rootCa.equals(secret.getDataOrDefault(CA, ByteString.EMPTY)));
  }

  /** A token is never replaced: the API server accepts only the stored one. */
  static V1.Secret filled(
      V1.Secret secret, V1.ServiceAccount account, ByteString rootCa, Supplier<String> token) {
    var next = secret.toBuilder();
    next.getMetadataBuilder().putAnnotations(ACCOUNT_UID, account.getMetadata().getUid());
    if (!hasToken(secret)) {
      next.putData(TOKEN, ByteString.copyFromUtf8(token.get()));
    }
    if (!has(secret, NAMESPACE)) {
      next.putData(NAMESPACE, secret.getMetadata().getNamespaceBytes());
    }
    if (!rootCa.isEmpty()) {
      next.putData(CA, rootCa);
    }
    return next.build();
  }

  private static boolean has(V1.Secret secret, String key) {
    return !secret.getDataOrDefault(key, ByteString.EMPTY).isEmpty();
  }
}
