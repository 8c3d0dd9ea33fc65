package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Names;
import java.util.ArrayList;
import java.util.List;

/**
 * The images that {@code --image} changes. The pods are handed over with the images that they run,
 * so the new ones wait in an annotation, as a strategic merge patch of the pod's spec.
 */
final class PendingImages {
  private static final List<String> POD = List.of("spec", "template", "spec");
  private static final List<String> ANNOTATION =
      List.of("metadata", "annotations", Names.MIGRATING_IMAGES);

  private PendingImages() {}

  /** {@code deployment} with the pod of {@code config}, and its own images set aside. */
  static Json setAside(Json deployment, Json config) {
    Json running = config.at("spec", "template", "spec");
    Json pending = Json.EMPTY;
    for (String list : List.of("initContainers", "containers")) {
      List<Json> changed = new ArrayList<>(deployment.at("spec", "template", "spec", list).list());
      changed.removeAll(running.at(list).list());
      changed.replaceAll(
          it -> Json.EMPTY.with("name", it.at("name")).with("image", it.at("image")));
      pending = pending.with(list, changed.isEmpty() ? null : changed);
    }
    return pending.equals(Json.EMPTY)
        ? deployment
        : deployment.with(POD, running).with(ANNOTATION, pending.toString());
  }

  static boolean areIn(Json deployment) {
    return deployment.at("metadata", "annotations", Names.MIGRATING_IMAGES).exists();
  }

  /** {@code patch}, which now also sets the images. */
  static Json addedTo(Json patch, Json deployment) {
    return areIn(deployment) ? patch.with(POD, of(deployment)) : patch;
  }

  /** The Deployment as it will be once they are set. */
  static Json applied(Json deployment) {
    Json pod = deployment.at("spec", "template", "spec");
    for (var list : of(deployment).fields().entrySet()) {
      List<Json> containers = new ArrayList<>(pod.at(list.getKey()).list());
      for (Json wanted : list.getValue().list()) {
        containers.replaceAll(it ->
            it.at("name").equals(wanted.at("name")) ? it.with("image", wanted.at("image")) : it);
      }
      pod = pod.with(list.getKey(), containers);
    }
    return deployment.with(POD, pod).with(ANNOTATION, null);
  }

  private static Json of(Json deployment) {
    return Json.parse(deployment.at("metadata", "annotations", Names.MIGRATING_IMAGES).text());
  }
}
