package dev.ballast.assembly.flags;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Result;
import dev.ballast.assembly.modules.LoadedModule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Flags and controllers for tests. */
public final class Given {
  private Given() {}

  /** Takes {@code name=value} pairs. */
  public static GivenFlags flags(String... pairs) {
    Map<String, List<String>> occurrences = new LinkedHashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      occurrences.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(parts[1]);
    }
    return new GivenFlags(occurrences);
  }

  /** A module with one controller of each name, and no aliases. */
  public static class Declares implements ControllerModule {
    private final List<String> names;

    public Declares(String... names) {
      this.names = List.of(names);
    }

    @Override
    public List<Controller<?>> controllers() {
      return names.stream()
          .<Controller<?>>map(name -> Controller.keyed(name).runs(_ -> _ -> Result.done()))
          .toList();
    }
  }

  public static List<LoadedModule> builtIn(ControllerModule entry) {
    return List.of(new LoadedModule(null, entry, entry.controllers(), true));
  }

  /** Two controllers of the first release, and two later ones, of which one is off by default. */
  public static List<LoadedModule> fourControllers() {
    return builtIn(
        new Declares(
            "deployment-controller",
            "garbage-collector-controller",
            "job-controller",
            "token-cleaner-controller"));
  }
}
