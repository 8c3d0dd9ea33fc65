package dev.ballast.api.client;

import java.time.Duration;
import java.util.Optional;

/**
 * A request that did not succeed. The message is the server's own, where it answered.
 *
 * <p>An admission webhook chooses the code and reason of its refusal, and they say nothing about
 * the object. So its refusal is never "not found", "already exists" or a conflict.
 */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final String reason;
  private final Duration retryAfter;

  /**
   * Describes a failure.
   *
   * @param code the HTTP status, or 0 if there was no answer
   * @param reason the status's reason, such as {@code AlreadyExists}
   * @param message what went wrong
   * @param retryAfter how long the server asked us to wait, or zero
   */
  public ApiException(int code, String reason, String message, Duration retryAfter) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.retryAfter = retryAfter;
  }

  /** Describes a failure with no {@code Retry-After}. */
  public ApiException(int code, String reason, String message) {
    this(code, reason, message, Duration.ZERO);
  }

  /** The HTTP status, or 0 if there was no answer. */
  public int code() {
    return code;
  }

  /** The status's reason; {@code NamespaceTerminating} for a create in a dying namespace. */
  public String reason() {
    return reason;
  }

  /** What went wrong. */
  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** How long the server asked us to wait. */
  public Optional<Duration> retryAfter() {
    return Optional.of(retryAfter).filter(Duration::isPositive);
  }

  /** The object, or its whole kind, is not there. */
  public boolean isNotFound() {
    return code == 404 && !isDeniedByWebhook();
  }

  /** The name is taken. */
  public boolean isAlreadyExists() {
    return code == 409 && reason.equals("AlreadyExists") && !isDeniedByWebhook();
  }

  /**
   * The write was decided on an old view. Nothing is wrong: let it propagate, and the object is
   * quietly reconciled again.
   */
  public boolean isConflict() {
    return code == 409 && !isAlreadyExists() && !isDeniedByWebhook();
  }

  /** The server was unreachable, overloaded or failing, so the same request may work later. */
  public boolean isTransient() {
    return code == 0 || code == 429 || code >= 500;
  }

  private boolean isDeniedByWebhook() {
    return getMessage().startsWith("admission webhook \"");
  }
}
