package dev.ballast.assembly.flags;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.object.Json;
import dev.ballast.assembly.text.Release;
import dev.ballast.assembly.text.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The page {@code /configz}: the settings in force, under upstream's field names and then by flag.
 * It holds the paths of files, never their content, and no flag of a third party's module, which
 * could be a credential.
 */
public final class Configuration {
  private static final String UPSTREAM = "kubecontrollermanager.config.k8s.io";

  private Configuration() {}

  /** The page for the built-in controllers that run. {@code home} is the Lease's namespace. */
  public static Json of(GivenFlags given, List<Controller<?>> builtIn, String home) {
    Map<String, String> texts = new TreeMap<>();
    for (Flag<?> flag : ManagerFlags.honoured(builtIn)) {
      texts.put(flag.name(), given.texts().getOrDefault(flag.name(), flag.fallback()));
    }
    // A server's address may hold a password.
    texts.remove(CoreFlags.MASTER.name());
    texts.put("leader-elect-resource-name", ElectionFlags.leaseName(given));
    texts.compute(
        "leader-elect-resource-namespace",
        (_, text) -> text == null || text.isEmpty() ? home : text);

    Json upstream = Json.EMPTY.with(List.of("Generic", "Debugging", "EnableProfiling"), false);
    for (List<String> row : Table.read(Configuration.class, "configz-fields.txt")) {
      String text = texts.get(row.getFirst());
      if (text != null) {
        upstream = upstream.with(List.of(row.get(1).split("\\.", -1)), shown(row.getFirst(), text));
      }
    }
    return Json.EMPTY
        .with(UPSTREAM, upstream)
        .with("ballast.dev", Json.EMPTY.with("version", Release.version()).with("flags", texts));
  }

  private static Object shown(String flag, String text) {
    if (text.isEmpty() && !UpstreamFlags.type(flag).equals("list")) {
      return text;
    }
    return switch (UpstreamFlags.value(flag, text)) {
      case Duration time -> asGoPrints(time);
      case String list when UpstreamFlags.type(flag).equals("list") ->
          list.isEmpty() ? List.of() : List.of(list.split(",", -1));
      case Object plain -> plain;
    };
  }

  private static String asGoPrints(Duration time) {
    if (time.isPositive() && time.toSeconds() == 0) {
      return time.toMillis() + "ms";
    }
    BigDecimal seconds = BigDecimal.valueOf(time.toMillis() % 60_000, 3).stripTrailingZeros();
    return (time.toHours() > 0 ? time.toHours() + "h" : "")
        + (time.toMinutes() > 0 ? time.toMinutesPart() + "m" : "")
        + seconds.toPlainString()
        + "s";
  }
}
