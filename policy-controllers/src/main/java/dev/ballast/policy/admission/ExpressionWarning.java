package dev.ballast.policy.admission;

/**
 * An entry of {@code status.typeChecking.expressionWarnings}.
 *
 * @param fieldRef such as {@code spec.validations[1].expression}
 * @param warning the faults, kind by kind
 */
public record ExpressionWarning(String fieldRef, String warning) {}
