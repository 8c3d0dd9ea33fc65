package dev.ballast.storage.shared;

import java.util.List;
import java.util.stream.Stream;

/**
 * An event that has yet to be recorded.
 *
 * @param warning whether its type is Warning
 * @param reason its reason
 * @param message its message
 */
public record Notice(boolean warning, String reason, String message) {
  private static final int MOST_NAMES = 5;

  /** A Normal event. */
  public static Notice normal(String reason, String message) {
    return new Notice(false, reason, message);
  }

  /** A Warning. */
  public static Notice warning(String reason, String message) {
    return new Notice(true, reason, message);
  }

  /** Names for a message, in order and cut short: {@code a, b, c, d, e and 3 more}. */
  public static String names(Stream<String> names) {
    List<String> all = names.distinct().sorted().toList();
    return all.size() <= MOST_NAMES
        ? String.join(", ", all)
        : "%s and %d more"
            .formatted(String.join(", ", all.subList(0, MOST_NAMES)), all.size() - MOST_NAMES);
  }
}
