package dev.ballast.storage.attach;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.ResourceType;
import dev.ballast.storage.attach.AttachRules.Health;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.shared.Explanations;
import dev.ballast.storage.shared.StorageKinds;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says who a VolumeAttachment is waiting for: its driver, its kubelet, or nobody. */
public final class AttachmentExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return StorageKinds.ATTACHMENT.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of();
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    Attachment attachment = Explanations.require(evidence, Attachment.KIND, key);
    Explanation verdict =
        byDriver(attachment)
            .orElseGet(() ->
                Explanations.ifAllowed(
                    () ->
                        byNode(
                            attachment, evidence.get(NodeVolumes.KIND, Key.of(attachment.node()))),
                    Explanations.of("Attached to " + attachment.node())));
    String source =
        attachment.inlineDisk() == null
            ? "Volume " + attachment.volume()
            : "Inline disk " + attachment.inlineDisk().handle();
    return Explanations.with(
        verdict, Stream.of(source, "Driver " + attachment.driver(), "Node " + attachment.node()));
  }

  static Optional<Explanation> byDriver(Attachment attachment) {
    boolean detaching = attachment.metadata().isDeleting();
    if (attachment.attached() && !detaching) {
      return Optional.empty();
    }
    String error = detaching ? attachment.detachError() : attachment.attachError();
    return Optional.of(
        Explanations.of(
            (detaching ? "Detaching: " : "Attaching: ")
                + (error.isEmpty()
                    ? "the driver has not answered"
                    : "the driver reports: " + error),
            "Look at the log of the external-attacher of " + attachment.driver()));
  }

  static Explanation byNode(Attachment attachment, Optional<NodeVolumes> node) {
    if (node.isEmpty()) {
      return Explanations.of(
          "Attached to " + attachment.node() + ", whose Node was deleted",
          "It is detached 6 minutes after its last pod has gone. With"
              + " --disable-force-detach-on-timeout, delete it once that machine is shut down");
    }
    Predicate<String> isThis = name -> Disk.named(name).filter(attachment::isOf).isPresent();
    boolean inUse = node.get().inUse().stream().anyMatch(isThis);
    if (inUse && Health.of(node) == Health.NOT_READY) {
      return Explanations.of(
          "Attached to " + attachment.node() + ", which is not Ready and may have it mounted",
          "If that machine is shut down, free its disks with the taint "
              + NodeVolumes.OUT_OF_SERVICE
              + "=nodeshutdown:NoExecute");
    }
    return node.get().listed().keySet().stream().anyMatch(isThis)
        ? Explanations.of(
            "Attached to " + attachment.node() + (inUse ? ", and in use" : ", and not in use"))
        : Explanations.awaiting(
            "Attached, but " + attachment.node() + " does not list it, so it cannot be mounted",
            AttachDetach.NAME);
  }

  /** A failed attachment shows in its pod's events. */
  @Override
  public boolean joinsTriage() {
    return false;
  }
}
