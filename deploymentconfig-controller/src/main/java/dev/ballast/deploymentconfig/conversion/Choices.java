package dev.ballast.deploymentconfig.conversion;

/**
 * What the user has chosen for the features that a Deployment lacks. For a container with an image
 * trigger, the first of the three choices that applies is taken.
 *
 * @param images the images that replace image stream tags
 * @param imageTriggers that triggers become OpenShift's annotation
 * @param pinImages that a trigger is dropped, and the image that it has resolved stays
 * @param keepRollback that Ballast rolls a failed rollout back
 */
public record Choices(
    ImageMap images, boolean imageTriggers, boolean pinImages, boolean keepRollback) {}
