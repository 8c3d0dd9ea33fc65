package dev.ballast.batch.cronjob;

import java.time.ZoneId;
import java.util.Map;
import java.util.Set;

/** The names of the tz database, as the API server takes them. */
final class TimeZones {
  private static final Set<String> KNOWN = Set.copyOf(ZoneId.getAvailableZoneIds());

  /** The names that the JDK leaves out. */
  private static final Map<String, String> ALIASES =
      Map.of(
          "EST", "America/Panama",
          "MST", "America/Phoenix",
          "HST", "Pacific/Honolulu",
          "ROC", "Asia/Taipei",
          "GMT+0", "UTC",
          "GMT-0", "UTC",
          "Factory", "UTC",
          "", "UTC");

  private TimeZones() {}

  /**
   * Throws {@link IllegalArgumentException} for an unknown name, and for an offset such as +02:00.
   */
  static ZoneId named(String name) {
    if (name.equals("Local")) {
      return ZoneId.systemDefault();
    }
    String id = ALIASES.getOrDefault(name, name);
    if (!KNOWN.contains(id)) {
      throw new IllegalArgumentException("unknown time zone " + name);
    }
    return ZoneId.of(id);
  }
}
