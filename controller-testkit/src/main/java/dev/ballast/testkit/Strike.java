package dev.ballast.testkit;

import java.util.Locale;
import java.util.regex.Pattern;

/** One fault at one write of a sweep's story. */
record Strike(Strike.Target target, Strike.Mishap mishap) {
  private static final Pattern ID =
      Pattern.compile("(\\d{1,6}):([a-z]+):([^:]+):(\\d{1,6}):(crash|lost-reply|stale)");

  /**
   * A write, named so that it can be found again although controllers run concurrently.
   *
   * @param step 0 for the start
   * @param ordinal counts the step's accepted writes with this verb and resource, from 1
   */
  record Target(int step, String verb, String resource, int ordinal) {}

  enum Mishap {
    CRASH("a crash just after"),
    LOST_REPLY("a lost reply to"),
    STALE("watches held back, and a change of leader, across");

    private final String phrase;

    Mishap(String phrase) {
      this.phrase = phrase;
    }
  }

  static Strike parse(String id) {
    var parts = ID.matcher(id.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "'"
              + id
              + "' names no run: write STEP:VERB:RESOURCE:NUMBER:FAULT, as in"
              + " 1:create:pods:2:crash. The faults are crash, lost-reply and stale");
    }
    return new Strike(
        new Target(
            Integer.parseInt(parts.group(1)),
            parts.group(2),
            parts.group(3),
            Integer.parseInt(parts.group(4))),
        Mishap.valueOf(parts.group(5).toUpperCase(Locale.ROOT).replace('-', '_')));
  }

  String id() {
    String fault = mishap.name().toLowerCase(Locale.ROOT).replace('_', '-');
    return "%d:%s:%s:%d:%s"
        .formatted(target.step(), target.verb(), target.resource(), target.ordinal(), fault);
  }

  @Override
  public String toString() {
    return "%s '%s %s' number %d of %s"
        .formatted(
            mishap.phrase,
            target.verb(),
            target.resource(),
            target.ordinal(),
            target.step() == 0 ? "the start" : "step " + target.step());
  }
}
