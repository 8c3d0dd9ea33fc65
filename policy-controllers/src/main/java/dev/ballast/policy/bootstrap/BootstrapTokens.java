package dev.ballast.policy.bootstrap;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the Secrets with which new nodes join. */
public final class BootstrapTokens {
  public static final String TYPE = "bootstrap.kubernetes.io/token";
  public static final String NAMESPACE = "kube-system";
  public static final Kind<V1.Secret> KIND =
      Kinds.SECRET.where("type", TYPE).where("metadata.namespace", NAMESPACE);

  private static final Pattern ID = Pattern.compile("[a-z0-9]{6}");

  /** RFC 3339 as the API server reads it. Java's own parsers accept other times. */
  private static final Pattern TIME =
      Pattern.compile(
          "(?<date>\\d{4}-\\d\\d-\\d\\d)T(?<hour>\\d?\\d)(?<rest>:\\d\\d:\\d\\d)(?:[.,](?<fraction>\\d{1,9})\\d*)?"
              + "(?:Z|(?<sign>[+-])(?<hours>[01]\\d|2[0-4]):(?<minutes>[0-5]\\d|60))");

  private BootstrapTokens() {}

  public static String id(V1.Secret token) {
    return text(token, "token-id");
  }

  public static ByteString secret(V1.Secret token) {
    return token.getDataOrDefault("token-secret", ByteString.EMPTY);
  }

  /** When it ends; empty if never. A time that cannot be read is long past, as for the server. */
  public static Optional<Instant> expiration(V1.Secret token) {
    return Optional.of(text(token, "expiration"))
        .filter(text -> !text.isEmpty())
        .map(BootstrapTokens::instant);
  }

  private static Instant instant(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return Instant.EPOCH;
    }
    String local =
        "%sT%s%s.%s"
            .formatted(
                time.group("date"),
                time.group("hour").length() == 1 ? "0" + time.group("hour") : time.group("hour"),
                time.group("rest"),
                Objects.requireNonNullElse(time.group("fraction"), "0"));
    Duration offset =
        time.group("sign") == null
            ? Duration.ZERO
            : Duration.parse(
                "%sPT%sH%sM"
                    .formatted(time.group("sign"), time.group("hours"), time.group("minutes")));
    try {
      return LocalDateTime.parse(local).toInstant(ZoneOffset.UTC).minus(offset);
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }

  public static boolean hasExpired(V1.Secret token, Instant now) {
    return expiration(token).filter(end -> !now.isBefore(end)).isPresent();
  }

  /** Why the token does not sign {@code cluster-info}; empty if it does. */
  public static Optional<String> whyNotSigning(V1.Secret token, Instant now) {
    if (!token.getMetadata().getNamespace().equals(NAMESPACE)) {
      return Optional.of("it is not in " + NAMESPACE);
    }
    if (!ID.matcher(id(token)).matches()
        || !token.getMetadata().getName().equals("bootstrap-token-" + id(token))) {
      return Optional.of(
          "its name is not bootstrap-token-ID, with a token-id of six of a-z and 0-9");
    }
    if (secret(token).isEmpty()) {
      return Optional.of("it has no token-secret");
    }
    if (!text(token, "usage-bootstrap-signing").equals("true")) {
      return Optional.of("its usage-bootstrap-signing is not \"true\"");
    }
    return hasExpired(token, now)
        ? Optional.of("its expiration is past, or is not an RFC 3339 time")
        : Optional.empty();
  }

  private static String text(V1.Secret token, String key) {
    return token.getDataOrDefault(key, ByteString.EMPTY).toStringUtf8();
  }
}
