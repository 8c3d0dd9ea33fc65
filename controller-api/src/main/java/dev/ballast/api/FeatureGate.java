package dev.ballast.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One gate of {@code --feature-gates}. A controller that reads a gate declares {@link #FLAG}, and
 * its module lists the gate in {@link ControllerModule#featureGates}.
 *
 * <pre>{@code
 * static final FeatureGate MAX_UNAVAILABLE = FeatureGate.alpha("MaxUnavailableStatefulSet");
 * boolean on = MAX_UNAVAILABLE.isOn(term.flags());
 * }</pre>
 */
public final class FeatureGate {
  /** The flag. Its value is checked, and stays text. */
  public static final Flag<String> FLAG =
      new Flag<>(
          "feature-gates",
          String.class,
          "",
          "Kubernetes' feature gates, as Name=true,Other=false.",
          text -> {
            parse(text);
            return text;
          });

  private static final Flag<Boolean> SETTING = Flag.toggle("setting", false, "");

  private final String name;
  private final String group;
  private final boolean byDefault;

  private FeatureGate(String name, String group, boolean byDefault) {
    this.name = name;
    this.group = group;
    this.byDefault = byDefault;
  }

  /** A gate that is off, unless it or {@code AllAlpha} is set. */
  public static FeatureGate alpha(String name) {
    return new FeatureGate(name, "AllAlpha", false);
  }

  /** A gate that has its default, unless it or {@code AllBeta} is set. */
  public static FeatureGate beta(String name, boolean byDefault) {
    return new FeatureGate(name, "AllBeta", byDefault);
  }

  /** Each gate that the flag sets, by name, in order. */
  public static Map<String, Boolean> given(Flags flags) {
    return parse(flags.get(FLAG));
  }

  /** The name in {@code --feature-gates}. */
  public String name() {
    return name;
  }

  /** Whether it is on under these flags. */
  public boolean isOn(Flags flags) {
    Map<String, Boolean> given = given(flags);
    return given.getOrDefault(name, given.getOrDefault(group, byDefault));
  }

  private static Map<String, Boolean> parse(String text) {
    Map<String, Boolean> gates = new LinkedHashMap<>();
    for (String item : text.split(",", -1)) {
      String[] parts = item.split("=", 2);
      if (parts.length == 2) {
        // The stock manager's help spells each gate with its component in front.
        String gate = parts[0].strip().replaceFirst("^(kube)?:", "");
        gates.put(gate, SETTING.parser().apply(parts[1].strip()));
      } else if (!item.isBlank()) {
        throw new IllegalArgumentException("'" + item + "' lacks =true or =false");
      }
    }
    return Collections.unmodifiableMap(gates);
  }
}
