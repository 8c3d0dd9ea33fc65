package dev.ballast.policy.tokens.legacy;

import dev.ballast.api.object.Metadata;
import dev.ballast.policy.tokens.TokenSecrets;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * Judges token Secrets at one moment. Dates are days in UTC.
 *
 * @param now that moment
 * @param period how long a token must be unused before each step
 */
public record LegacyTokens(Instant now, Duration period) {
  public static final String LAST_USED = "kubernetes.io/legacy-token-last-used";
  public static final String INVALID_SINCE = "kubernetes.io/legacy-token-invalid-since";

  /** What becomes of a Secret, unless a pod names it. */
  enum Step {
    KEEP,
    INVALIDATE,
    DELETE
  }

  /** Whether the server has noted uses for a whole period. It began at some time on that day. */
  boolean isTracked(String since) {
    return date(since)
        .filter(day ->
            !now.minus(period).isBefore(day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant()))
        .isPresent();
  }

  Step next(V1.Secret secret, V1.ServiceAccount account) {
    Metadata metadata = TokenSecrets.KIND.metadata(secret);
    String lastUsed = metadata.labels().get(LAST_USED);
    boolean unused =
        !metadata.isDeleting()
            && metadata.created().isBefore(now.minus(period))
            && TokenSecrets.belongsTo(secret, account)
            && TokenSecrets.isListed(metadata.name(), account)
            && (lastUsed == null || date(lastUsed).filter(this::isPeriodAgo).isPresent());
    if (!unused) {
      return Step.KEEP;
    }
    return date(metadata.labels().getOrDefault(INVALID_SINCE, ""))
        .map(since -> isPeriodAgo(since) ? Step.DELETE : Step.KEEP)
        .orElse(Step.INVALIDATE);
  }

  String today() {
    return LocalDate.ofInstant(now, ZoneOffset.UTC).toString();
  }

  private boolean isPeriodAgo(LocalDate day) {
    return day.isBefore(LocalDate.ofInstant(now.minus(period), ZoneOffset.UTC));
  }

  private static Optional<LocalDate> date(String text) {
    try {
      return Optional.of(LocalDate.parse(text));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
