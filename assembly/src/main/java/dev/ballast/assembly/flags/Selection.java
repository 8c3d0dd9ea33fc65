package dev.ballast.assembly.flags;

import java.util.Collection;
import java.util.List;

/**
 * The value of {@code --controllers}, in upstream's grammar: the first mention of a controller
 * decides, wherever {@code *} stands.
 *
 * @param items the list, as it was typed
 */
public record Selection(List<String> items) {
  /** What the list says about one controller. */
  public enum Choice {
    NAMED,
    BY_STAR,
    OFF
  }

  /** Reads the flag's value. */
  public static Selection parse(String text) {
    List<String> items = text.isEmpty() ? List.of() : List.of(text.split(",", -1));
    if (items.contains("") || items.contains("-")) {
      throw new IllegalArgumentException("'" + text + "' has an empty item");
    }
    return new Selection(items);
  }

  /** Decides for the controller that has these names. */
  public Choice of(Collection<String> names) {
    for (String item : items) {
      if (names.contains(bare(item))) {
        return item.startsWith("-") ? Choice.OFF : Choice.NAMED;
      }
    }
    return items.contains("*") ? Choice.BY_STAR : Choice.OFF;
  }

  /** The names that it turns on or off. */
  public List<String> mentioned() {
    return items.stream().filter(item -> !item.equals("*")).map(Selection::bare).toList();
  }

  private static String bare(String item) {
    return item.startsWith("-") ? item.substring(1) : item;
  }
}
