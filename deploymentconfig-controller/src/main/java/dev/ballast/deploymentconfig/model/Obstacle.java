package dev.ballast.deploymentconfig.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Why no rollout can start, or what goes undone without OpenShift: a condition's words. */
public record Obstacle(String reason, String message) {
  static Obstacle invalid(String why) {
    return new Obstacle("InvalidSpec", why + "; nothing is rolled out or scaled until it is fixed");
  }

  public static Obstacle refused(String revision, String why) {
    return new Obstacle(
        "ReplicationControllerCreateError",
        "replication controller \"" + revision + "\" cannot be created: " + why);
  }

  /**
   * Triggers compare with the latest revision's copy of the spec, so they cannot work without it.
   */
  public static Optional<Obstacle> unreadable(Revision latest) {
    return Optional.of(
            new Obstacle(
                "UnreadableRevision",
                "replication controller \"%s\" has no valid %s, so no trigger fires: run ballast dc latest"
                    .formatted(latest.name(), Names.ENCODED_CONFIG)))
        .filter(_ -> latest.spec().isEmpty());
  }

  /** What keeps a valid spec from rolling out. */
  static Optional<Obstacle> blocking(Spec spec) {
    return custom(spec)
        .or(() ->
            spec.containerWithoutImage()
                .map(container ->
                    new Obstacle(
                        "BlankImage",
                        "container \"%s\" has no image, and resolving an ImageChange trigger needs OpenShift: set the image in the template"
                            .formatted(container))));
  }

  /** Everything in the spec that only OpenShift can do. */
  public static List<Obstacle> needingOpenShift(Spec spec) {
    List<Obstacle> needs = new ArrayList<>();
    custom(spec).ifPresent(needs::add);
    spec.strategy().hooks().stream()
        .filter(Hook::tagsImages)
        .map(Obstacle::tagImages)
        .forEach(needs::add);
    if (spec.triggers().contains(Spec.IMAGE_CHANGE)) {
      needs.add(
          new Obstacle(
              "ImageChangeTrigger",
              "an ImageChange trigger needs OpenShift's image streams: no image is resolved, and a"
                  + " rollout starts when you edit one"));
    }
    return needs;
  }

  public static Obstacle tagImages(Hook hook) {
    return new Obstacle(
        "TagImagesHook",
        "the %s hook's tagImages needs OpenShift's image streams, so %s"
            .formatted(hook.stage(), hook.mayFail() ? "it is ignored" : "the rollout fails"));
  }

  public static Optional<Obstacle> custom(Spec spec) {
    return Optional.of(
            new Obstacle(
                "CustomStrategy",
                "a Custom strategy or customParams needs OpenShift's deployer pod, so no rollout"
                    + " starts: use plain Rolling or Recreate"))
        .filter(_ -> spec.strategy().custom());
  }
}
