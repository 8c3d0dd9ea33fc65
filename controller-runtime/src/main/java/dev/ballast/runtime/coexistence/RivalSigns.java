package dev.ballast.runtime.coexistence;

import dev.ballast.api.Controller;
import dev.ballast.api.RivalWrite;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.runtime.wire.Format;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which writes give the stock manager's copy of a controller away. */
final class RivalSigns {
  // Several of the stock manager's controllers write these statuses, so a write names none.
  private static final Set<String> SHARED_STATUS = Set.of("pods", "nodes");
  private static final Set<String> WRITES = Set.of("update", "patch", "*");

  private RivalSigns() {}

  /** Those that it declares, or else one to the status of its own kind, if it keeps that. */
  static List<RivalWrite> of(Controller<?> controller) {
    return !controller.rivalWrites().isEmpty()
        ? controller.rivalWrites()
        : controller
            .kind()
            .map(Kind::type)
            .filter(type -> keepsStatus(controller, type))
            .map(type -> new RivalWrite(type, "status", List.of()))
            .stream()
            .toList();
  }

  private static boolean keepsStatus(Controller<?> controller, ResourceType type) {
    return !SHARED_STATUS.contains(type.toString())
        && controller.permissions().stream()
            .anyMatch(may ->
                may.group().equals(type.group())
                    && may.resource().equals(type.plural() + "/status")
                    && !Collections.disjoint(may.verbs(), WRITES));
  }

  /**
   * The kinds in which {@code controller} watches the objects that {@code sign} is about, one for
   * each selector. Mere metadata comes last, since reading a field of it takes a second watch.
   */
  static List<Kind<?>> watchedFor(Controller<?> controller, RivalWrite sign) {
    Set<Selector> covered = new HashSet<>();
    return controller.watched().stream()
        .filter(kind -> kind.type().equals(sign.type()))
        .sorted(Comparator.comparing(kind -> Format.of(kind.form()) == Format.METADATA))
        .filter(kind -> covered.add(kind.selector()))
        .toList();
  }

  /** The sign in words, such as "the status of" or "spec.taints of". */
  static String describe(RivalWrite sign) {
    if (!sign.fieldPath().isEmpty()) {
      return String.join(".", sign.fieldPath()) + " of " + sign.type().kind();
    }
    return (sign.subresource().isEmpty() ? "" : "the " + sign.subresource() + " of ")
        + sign.type().kind();
  }
}
