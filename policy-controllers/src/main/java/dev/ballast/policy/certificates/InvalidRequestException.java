package dev.ballast.policy.certificates;

/** A request that can never be signed. The message names the rule that it breaks. */
public final class InvalidRequestException extends Exception {
  private static final long serialVersionUID = 1;

  public InvalidRequestException(String message) {
    super(message);
  }
}
