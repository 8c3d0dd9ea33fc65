package dev.ballast.batch.cronjob;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One of a schedule's five fields.
 *
 * @param values a bit for each value that matches
 * @param bare whether it has a {@code *} or {@code ?} with no step above 1
 * @param wild whether it has one at all
 */
record CronField(long values, boolean bare, boolean wild) {
  private static final Pattern NUMBER = Pattern.compile("\\+?[0-9]+");

  /** What a field counts. */
  enum Unit {
    MINUTE(0, 59, ""),
    HOUR(0, 23, ""),
    DAY_OF_MONTH(1, 31, ""),
    MONTH(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    DAY_OF_WEEK(0, 6, "sun mon tue wed thu fri sat");

    private final int first;
    private final int last;
    private final String names;

    Unit(int first, int last, String names) {
      this.first = first;
      this.last = last;
      this.names = names;
    }
  }

  /** Reads a comma list, or throws {@link IllegalArgumentException}. */
  static CronField parse(String text, Unit unit) {
    var field = new CronField(0, false, false);
    for (String item : text.split(",", -1)) {
      if (!item.isEmpty()) {
        CronField more = parseItem(item, unit);
        field =
            new CronField(
                field.values | more.values, field.bare || more.bare, field.wild || more.wild);
      }
    }
    return field;
  }

  boolean has(int value) {
    return (values >>> value & 1) == 1;
  }

  private static CronField parseItem(String item, Unit unit) {
    String[] rangeAndStep = item.split("/", -1);
    String[] ends = rangeAndStep[0].split("-", -1);
    boolean wild = ends[0].equals("*") || ends[0].equals("?");
    boolean stepped = rangeAndStep.length == 2;
    require(
        rangeAndStep.length <= 2 && (wild || ends.length <= 2),
        item,
        "is not n, a-b or *, with an optional /step");
    long step = stepped ? number(rangeAndStep[1], item) : 1;
    long first = wild ? unit.first : value(ends[0], unit, item);
    long last =
        !wild && ends.length == 2
            ? value(ends[1], unit, item)
            : wild || stepped ? unit.last : first;
    require(
        first >= unit.first && last <= unit.last && first <= last,
        item,
        "is not a rising range within " + unit.first + "-" + unit.last);
    require(step > 0, item, "has a step of 0");
    long values = 0;
    for (long value = first; value <= last; value += Math.min(step, Long.SIZE)) {
      values |= 1L << value;
    }
    return new CronField(values, wild && step == 1, wild);
  }

  private static long value(String text, Unit unit, String item) {
    int named =
        text.isEmpty() ? -1 : List.of(unit.names.split(" ")).indexOf(text.toLowerCase(Locale.ROOT));
    return named >= 0 ? unit.first + named : number(text, item);
  }

  private static long number(String text, String item) {
    require(NUMBER.matcher(text).matches(), item, "has '" + text + "' where a number belongs");
    return Long.parseLong(text);
  }

  private static void require(boolean holds, String item, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException("'" + item + "' " + otherwise);
    }
  }
}
