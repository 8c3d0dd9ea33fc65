package dev.ballast.deploymentconfig.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The parts of a running rollout, in their order. */
public enum Stage {
  PRE,
  /** Recreate: the old pods go. */
  DRAIN,
  MID,
  /** Recreate: one new pod proves itself. */
  FIRST,
  /** The new revision reaches its size. */
  SCALE,
  POST;

  static Optional<Stage> parse(String text) {
    return Arrays.stream(values()).filter(stage -> stage.toString().equals(text)).findFirst();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
