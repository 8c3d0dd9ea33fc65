package dev.ballast.api;

/** The values of command-line flags. */
@FunctionalInterface
public interface Flags {
  /** The value given for {@code flag}, or its default. */
  <T> T get(Flag<T> flag);

  /** Whether {@code flag} was given, even if with its default value. */
  default boolean isGiven(Flag<?> flag) {
    return false;
  }
}
