package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Settles the image of each container. Where a trigger fills it in, what the manifest holds is only
 * a placeholder, however much it looks like an image.
 */
final class Images {
  static final String TRIGGERS = "image.openshift.io/triggers";
  static final List<String> LISTS = List.of("initContainers", "containers");

  private static final Pattern DIGEST = Pattern.compile(".+@sha\\d+:\\p{XDigit}+");

  private final Json config;
  private final Parameters parameters;
  private final Choices choices;
  private final boolean live;
  private final Findings findings;
  private final List<ImageTrigger> triggers;
  private final Set<ImageTrigger> used = new HashSet<>();
  private final List<Json> entries = new ArrayList<>();
  private final List<String> dropped = new ArrayList<>();
  private final Json pod;

  /** A {@code live} DeploymentConfig's pods run the images of its template. */
  Images(Json config, Parameters parameters, Choices choices, boolean live, Findings findings) {
    this.config = config;
    this.parameters = parameters;
    this.choices = choices;
    this.live = live;
    this.findings = findings;
    this.triggers = ImageTrigger.of(config);
    this.pod =
        Fields.mapped(
            config.at("spec", "template", "spec"),
            (list, all) ->
                LISTS.contains(list) ? Fields.mapped(all, (_, it) -> settled(list, it)) : all);
    triggers.stream().filter(it -> !used.contains(it)).forEach(this::dropIdle);
  }

  /** The pod's spec, with the images in it. */
  Json pod() {
    return pod;
  }

  /** The tags whose triggers are gone. */
  List<String> dropped() {
    return dropped.stream().distinct().toList();
  }

  /** The new value of {@link #TRIGGERS}. OpenShift ignores it all if a field is named twice. */
  Optional<String> annotation() {
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    List<Json> fields = entries.stream().map(it -> it.at("fieldPath")).toList();
    Stream<Json> earlier =
        Json.parse(config.at("metadata", "annotations", TRIGGERS).text()).list().stream()
            .filter(it -> !fields.contains(it.at("fieldPath")));
    return Optional.of(Json.of(Stream.concat(earlier, entries.stream()).toList()).toString());
  }

  private Json settled(String list, Json container) {
    if (Parameters.occurIn(container)) {
      return container;
    }
    String name = container.at("name").text();
    String image = container.at("image").text();
    Optional<ImageTrigger> trigger =
        triggers.stream()
            .filter(it -> !it.tag().isEmpty())
            .filter(it -> it.containers().stream().anyMatch(each -> isSame(each, name)))
            .findFirst();
    if (trigger.isEmpty()) {
      if (image.isBlank()) {
        findings.refuse("container " + name + " has a blank image and no trigger: set it first");
      }
      return container;
    }
    used.add(trigger.get());
    Optional<String> mapped = mapped(trigger.get());
    if (mapped.isEmpty() && choices.imageTriggers()) {
      return container.with("image", triggered(trigger.get(), list, name, image));
    }
    dropped.add(trigger.get().qualifiedTag());
    return container.with("image", mapped.orElseGet(() -> pinned(trigger.get(), name, image)));
  }

  private boolean isSame(String one, String other) {
    return parameters.word(one).equals(parameters.word(other));
  }

  /** The tag as it is written comes before the tag that the Template's defaults give. */
  private Optional<String> mapped(ImageTrigger trigger) {
    String namespace =
        trigger.namespace().isEmpty()
            ? config.at("metadata", "namespace").text()
            : trigger.namespace();
    String tag = ImageTrigger.withTag(parameters.rendered(trigger.tag()));
    Optional<String> exact = find(namespace, trigger.tag());
    if (exact.isPresent()) {
      return exact;
    }
    Optional<String> byDefault = find(parameters.rendered(namespace), tag);
    if (byDefault.isPresent() && Parameters.occurIn(trigger.tag())) {
      findings.warn(
          "parameters no longer choose the image that was %s; to keep them, pass --image='%s=IMAGE', with them in IMAGE"
              .formatted(trigger.tag(), trigger.tag()));
    }
    return byDefault;
  }

  private Optional<String> find(String namespace, String tag) {
    ImageMap images = choices.images();
    return images.find(namespace + "/" + tag).or(() -> images.find(tag));
  }

  private String triggered(ImageTrigger trigger, String list, String name, String image) {
    boolean paused = !parameters.rendered(trigger.automatic().text()).equals("true");
    entries.add(trigger.entry(list, name, paused));
    if (Parameters.occurIn(trigger.automatic())) {
      findings.warn(
          "%s no longer switches the trigger of container %s, which is now %s"
              .formatted(trigger.automatic().text(), name, paused ? "paused" : "automatic"));
    }
    String kept = parameters.rendered(image).isBlank() ? trigger.tag() : image;
    if (paused && !live && !DIGEST.matcher(kept).matches() && !kept.equals(trigger.resolved())) {
      findings.warn(
          "the trigger of container %s is paused, so nothing replaces its image '%s': set the image, or unpause the trigger"
              .formatted(name, kept));
    }
    return kept;
  }

  private String pinned(ImageTrigger trigger, String name, String image) {
    // A digest is no placeholder. It differs from the last resolved one after a rollback.
    String resolved = DIGEST.matcher(image).matches() ? image : trigger.resolved();
    boolean pinnable =
        !parameters.rendered(resolved).isBlank() && (!live || resolved.equals(image));
    if (choices.pinImages() && pinnable) {
      return resolved;
    }
    String tag = trigger.qualifiedTag();
    String waysOut =
        "pass --image-triggers to stay on OpenShift, or --image=%s=IMAGE to leave it"
            .formatted(
                Parameters.occurIn(trigger.tag()) ? "'" + trigger.tag() + "'" : trigger.tag());
    if (!choices.pinImages()) {
      findings.refuse(
          "an ImageChange trigger gives container %s its image from %s: %s; --pin-images %s"
              .formatted(
                  name, tag, waysOut, pinnable ? "keeps " + resolved : "needs a resolved image"));
    } else if (parameters.rendered(resolved).isBlank()) {
      findings.refuse(
          "no trigger has resolved %s, so container %s has only %s to pin: %s"
              .formatted(
                  tag,
                  name,
                  image.isBlank() ? "a blank image" : "the placeholder '" + image + "'",
                  waysOut));
    } else {
      findings.refuse(
          "container %s runs %s, but its trigger has resolved %s to %s: %s"
              .formatted(name, image, tag, resolved, waysOut));
    }
    return image;
  }

  private void dropIdle(ImageTrigger trigger) {
    if (choices.imageTriggers() || choices.pinImages() || !choices.images().isEmpty()) {
      findings.warn(
          "dropped the ImageChange trigger for '%s': its containerNames %s name no container, or one that has another trigger"
              .formatted(trigger.qualifiedTag(), trigger.containers()));
    } else {
      findings.refuse(
          "it has an ImageChange trigger that feeds no container: --pin-images drops it");
    }
  }
}
