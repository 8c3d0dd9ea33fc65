package dev.ballast.api.triage;

import dev.ballast.api.object.Key;
import java.time.Duration;
import java.time.Instant;

/** Spells times, messages and commands for a report. */
final class Words {
  private static final int LONGEST_MESSAGE = 400;

  private Words() {}

  /** The length of time between two instants, in its largest unit. */
  static String span(Instant from, Instant to) {
    Duration time = Duration.between(from, to).abs();
    if (time.toMinutes() < 2) {
      return time.toSeconds() + "s";
    }
    if (time.toHours() < 2) {
      return time.toMinutes() + "m";
    }
    return time.toDays() < 2 ? time.toHours() + "h" : time.toDays() + "d";
  }

  /** A component's message as a part of one line. */
  static String brief(String message) {
    String line = message.strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
    return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "..." : line;
  }

  /** {@code lead}, and then the message if there is one. */
  static String saying(String lead, String message) {
    return message.isBlank() ? lead : lead + ": " + brief(message);
  }

  static String kubectl(String command, Key object) {
    return "kubectl "
        + command
        + (object.namespace().isEmpty() ? "" : " -n " + quoted(object.namespace()))
        + " "
        + quoted(object.name());
  }

  /** A name may come from an event's message, and must stay one word when it is pasted. */
  static String quoted(String word) {
    return word.matches("\\w[\\w.:-]*") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
