package dev.ballast.api.object;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tells {@link Crd} more about a record or one of its components. The API server does the
 * defaulting and the validating.
 *
 * {@snippet :
 * @Schema(rules = @Schema.Rule(value = "self.least <= self.most", message = "least is over most"))
 * record Spec(
 *     @Schema(description = "The fewest to keep.", defaultValue = "1", minimum = 0) int least,
 *     @Schema(column = "Most") int most) {}
 * }
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.TYPE})
public @interface Schema {
  /** What {@code kubectl explain} says of it. */
  String description() default "";

  /** Its value when absent: plain text for a string, an enum or a time, and otherwise JSON. */
  String defaultValue() default "";

  /** The least value of a number, or the least length of a string, a list or a map. */
  double minimum() default Double.NaN;

  /** The greatest value of a number, or the greatest length of a string, a list or a map. */
  double maximum() default Double.NaN;

  /** A regular expression that a string must contain a match of. */
  String pattern() default "";

  /** Any other checks. */
  Rule[] rules() default {};

  /**
   * The heading of a column in {@code kubectl get} that shows it. On a list of {@link Condition}s,
   * the column shows the status of the condition whose type this is.
   */
  String column() default "";

  /** A check in CEL, such as {@code self == oldSelf}. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target({})
  @interface Rule {
    /** The expression, which must be true. */
    String value();

    /** What a user is told when it is not. */
    String message();
  }
}
