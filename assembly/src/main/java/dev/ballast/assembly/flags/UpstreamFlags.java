package dev.ballast.assembly.flags;

import dev.ballast.api.Flag;
import dev.ballast.assembly.text.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The flags of kube-controller-manager 1.34. Those that nothing here declares have no effect. */
public final class UpstreamFlags {
  /** What a cluster loses if a flag that was given is not honoured. */
  public enum Loss {
    /** It is for a cloud's manager, for Go's runtime, or for what is judged by the objects. */
    NOTHING,
    /** Something is tuned or shown differently. */
    TUNING,
    /** Something stops working. */
    FUNCTION
  }

  private record Row(Flag<?> flag, String type, Loss loss) {}

  private static final Map<String, Row> ROWS = read();

  private UpstreamFlags() {}

  /** All of them, with parsers that only check a value's type. */
  public static List<Flag<?>> all() {
    return ROWS.values().stream().<Flag<?>>map(Row::flag).toList();
  }

  /**
   * What is lost without the given upstream flag {@code name}. One that is off asks for nothing.
   */
  public static Loss loss(String name, GivenFlags given) {
    Row row = Objects.requireNonNull(ROWS.get(name));
    return row.loss == Loss.FUNCTION && given.get(row.flag).equals(false) ? Loss.NOTHING : row.loss;
  }

  /** The value of an upstream flag that is written as {@code text}, in upstream's type. */
  static Object value(String name, String text) {
    return Objects.requireNonNull(ROWS.get(name)).flag.parser().apply(text);
  }

  static String type(String name) {
    return ROWS.containsKey(name) ? ROWS.get(name).type : "text";
  }

  private static Map<String, Row> read() {
    Map<String, Row> rows = new LinkedHashMap<>();
    for (List<String> cells : Table.read(UpstreamFlags.class, "upstream-flags.txt")) {
      String name = cells.getFirst();
      String type = cells.get(1);
      Loss loss =
          cells.size() > 2 ? Loss.valueOf(cells.get(2).toUpperCase(Locale.ROOT)) : Loss.TUNING;
      rows.put(name, new Row(typed(name, type), type, loss));
    }
    return rows;
  }

  private static Flag<?> typed(String name, String type) {
    return switch (type) {
      case "bool" -> Flag.toggle(name, false, "");
      case "int" -> Flag.integer(name, 0, "");
      case "float" -> new Flag<>(name, Double.class, "0", "", Double::valueOf);
      case "duration" -> Flag.duration(name, "0", "");
      default -> Flag.text(name, "", "");
    };
  }
}
