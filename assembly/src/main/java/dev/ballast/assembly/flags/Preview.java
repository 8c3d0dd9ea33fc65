package dev.ballast.assembly.flags;

import dev.ballast.api.Flag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A lenient first reading of the command line. Modules add flags and commands, so the full one must
 * wait for them; this one says where they are, and lets the connection open meanwhile.
 *
 * <p>For a manager it is usually the only reading. It does without picocli, whose classes are in a
 * format too old for the JVM's start-up cache.
 *
 * @param flags the flags that were known
 * @param unmatched every other word
 */
public record Preview(GivenFlags flags, List<String> unmatched) {
  public static final Flag<Boolean> VERSION =
      new Flag<>(
          "version", Boolean.class, "false", "Show the version.", text -> !text.equals("false"));

  /** Reads the flags that need no module. */
  public static Preview of(String... arguments) {
    return of(ManagerFlags.all(List.of()), List.of(arguments));
  }

  /** Reads {@code flags}. Of two with one name, the first counts. */
  public static Preview of(List<Flag<?>> flags, List<String> arguments) {
    Map<String, Flag<?>> known = new HashMap<>(Map.of("--version", VERSION));
    flags.forEach(flag -> known.putIfAbsent("--" + flag.name(), flag));
    Map<String, List<String>> given = new LinkedHashMap<>();
    List<String> unmatched = new ArrayList<>();
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next();
      String[] parts =
          word.replaceFirst("^-v(?:=?(.+))?$", word.length() == 2 ? "--v" : "--v=$1").split("=", 2);
      Flag<?> flag = known.get(parts[0].replace('_', '-'));
      boolean takesNext = flag != null && parts.length == 1 && flag.type() != Boolean.class;
      if (flag == null || (takesNext && !words.hasNext())) {
        unmatched.add(word);
      } else {
        String value = takesNext ? words.next() : parts.length == 1 ? "true" : parts[1];
        given.computeIfAbsent(flag.name(), _ -> new ArrayList<>()).add(value);
      }
    }
    return new Preview(new GivenFlags(given), unmatched);
  }

  /** Whether this surely starts the manager, rather than a command. */
  public boolean runsManager() {
    return unmatched.stream().allMatch(word -> word.startsWith("--") && !word.equals("--help"));
  }

  /** Whether {@link #flags} is all that there is to know. */
  public boolean isComplete() {
    return unmatched.isEmpty();
  }
}
