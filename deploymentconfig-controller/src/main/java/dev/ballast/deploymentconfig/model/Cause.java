package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Why a version was started. */
public enum Cause {
  CONFIG_CHANGE(Spec.CONFIG_CHANGE, "config change"),
  IMAGE_CHANGE(Spec.IMAGE_CHANGE, "image change"),
  MANUAL("Manual", "manual change");

  private final String type;
  private final String message;

  Cause(String type, String message) {
    this.type = type;
    this.message = message;
  }

  /** What a trigger sees in {@code spec}, given the latest revision's. */
  public static Optional<Cause> between(Optional<Spec> rolledOut, Spec spec) {
    if (spec.triggers().contains(Spec.IMAGE_CHANGE)
        && rolledOut.filter(it -> it.images().equals(spec.images())).isEmpty()) {
      return Optional.of(IMAGE_CHANGE);
    }
    if (spec.triggers().contains(Spec.CONFIG_CHANGE)
        && rolledOut.filter(it -> Templates.same(it.template(), spec.template())).isEmpty()) {
      return Optional.of(CONFIG_CHANGE);
    }
    return Optional.empty();
  }

  /** The value of {@code status.details}. */
  public Json details() {
    return Json.of(Map.of("message", message, "causes", List.of(Map.of("type", type))));
  }
}
