package dev.ballast.assembly.manager;

import dev.ballast.api.Controller;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns of objects that can no longer be deleted, because their finalizer's controller is going.
 */
final class AbandonedFinalizers {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final int NAMED = 5;

  private AbandonedFinalizers() {}

  /** Call it while the caches of the controllers that are {@code leaving} are still open. */
  static void warn(ControllerHost host, List<HostedController> leaving) {
    for (HostedController hosted : leaving) {
      Controller<?> controller = hosted.declaration();
      boolean inherited =
          host.controllers().stream()
              .filter(other -> !leaving.contains(other))
              .anyMatch(other -> other.declaration().finalizer().equals(controller.finalizer()));
      if (!inherited) {
        controller.finalizer().ifPresent(finalizer -> warn(host, controller, finalizer));
      }
    }
  }

  private static void warn(ControllerHost host, Controller<?> controller, String finalizer) {
    ResourceType type = controller.kind().orElseThrow().type();
    List<String> held =
        host.cached().stream()
            .filter(cache -> cache.scope().type().equals(type))
            .flatMap(cache -> cache.objects().stream())
            .filter(object -> object.finalizers().contains(finalizer))
            .map(object -> object.key().toString())
            .distinct()
            .sorted()
            .toList();
    if (!held.isEmpty()) {
      LOG.warn(
          "{} is gone, but its finalizer {} is still on {} {}: {}{}. Deleting one will hang. Put"
              + " the jar back and delete them first, or remove the finalizer and clean up by hand",
          controller.name(),
          finalizer,
          held.size(),
          type,
          String.join(", ", held.subList(0, Math.min(NAMED, held.size()))),
          held.size() > NAMED ? " and more" : "");
    }
  }
}
