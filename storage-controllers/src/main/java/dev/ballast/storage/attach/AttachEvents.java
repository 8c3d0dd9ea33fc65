package dev.ballast.storage.attach;

import dev.ballast.api.Events;
import dev.ballast.api.Flags;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.attach.AttachRules.Health;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells pods how their disks are doing, and nodes what was taken from them by force. */
@Singleton
final class AttachEvents {
  private static final Logger LOG = LoggerFactory.getLogger(AttachEvents.class);
  private static final Duration DRIVER_TIMEOUT = Duration.ofMinutes(2);

  private final Events events;
  private final Notices<StoragePod> notices;
  private final Cache<NodeVolumes> nodes;
  private final Wants wants;
  private final InstantSource clock;
  private final Set<String> flexDrivers;

  @Inject
  AttachEvents(
      Events events,
      Notices<StoragePod> notices,
      Caches caches,
      Wants wants,
      InstantSource clock,
      Flags flags) {
    this.events = events;
    this.notices = notices;
    this.nodes = caches.of(NodeVolumes.KIND);
    this.wants = wants;
    this.clock = clock;
    this.flexDrivers = FlexDrivers.in(flags.get(AttachDetach.FLEX_DIRECTORY));
  }

  /** Warns the pods whose disks Ballast or a driver cannot attach. */
  Result report(NodeVolumes node, Collection<Want> wanted, List<Move> moves) {
    return Stream.concat(
            wanted.stream().map(want -> reportUnsupported(node, want)),
            moves.stream().filter(move -> move.placement().want() != null).map(this::reportDriver))
        .reduce(Result.done(), Result::or);
  }

  private Result reportUnsupported(NodeVolumes node, Want want) {
    return switch (want.disk()) {
      case Disk.Untranslatable(String plugin, String why) ->
          attachFailed(
              want, "its " + plugin + " source cannot be handed to the CSI driver: " + why);
      // A kubelet declares the use only of disks that must be attached.
      case Disk.Flex(String driver)
          when flexDrivers.contains(driver)
              || node.inUse().stream().anyMatch(it -> it.contains(driver + "/")) ->
          attachFailed(
              want,
              "Ballast runs no FlexVolume driver. If %s attaches disks, leave %s to kube-controller-manager"
                  .formatted(driver, AttachDetach.NAME));
      default -> Result.done();
    };
  }

  private Result reportDriver(Move move) {
    Attachment attachment = move.placement().attachment();
    if (attachment == null || move.step() != AttachRules.Step.AWAIT_ATTACH) {
      return Result.done();
    }
    if (!attachment.attachError().isEmpty()) {
      return attachFailed(move.want(), attachment.attachError());
    }
    Instant overdue = attachment.metadata().created().plus(DRIVER_TIMEOUT);
    return clock.instant().isBefore(overdue)
        ? Result.againAt(overdue)
        : attachFailed(
            move.want(),
            "timed out waiting for the external-attacher of "
                + attachment.driver()
                + ". Check that it is running");
  }

  void attached(Want want) {
    String message =
        "AttachVolume.Attach succeeded for volume \"%s\"".formatted(want.source().volume());
    want.pods()
        .forEach(pod -> events.normal(StoragePod.KIND, pod, "SuccessfulAttachVolume", message));
  }

  Result attachFailed(Want want, String why) {
    return warn(
        want,
        _ ->
            "AttachVolume.Attach failed for volume \"%s\" : %s"
                .formatted(want.source().volume(), why));
  }

  Result blocked(Want want, String holder) {
    List<StoragePod> users =
        wants.podsOf(want.disk()).stream().filter(pod -> pod.node().equals(holder)).toList();
    Health health = Health.of(nodes.get(Key.of(holder)));
    return warn(
        want, pod -> MultiAttachError.describe(want.source().volume(), pod, holder, health, users));
  }

  private Result warn(Want want, Function<StoragePod, String> message) {
    return want.pods().stream()
        .map(pod -> notices.tell(pod, Notice.warning("FailedAttachVolume", message.apply(pod))))
        .reduce(Result.done(), Result::or);
  }

  void detachFailed(Attachment attachment, ApiException failure) {
    events.warning(Attachment.KIND, attachment, "FailedDetachVolume", failure.getMessage());
  }

  void forced(String name, Optional<NodeVolumes> node, Move move) {
    Disk disk = move.placement().disk();
    String message =
        "Detached %s, which may still be mounted, because %s"
            .formatted(
                disk == null ? move.placement().id() : disk.uniqueName(),
                move.step() == AttachRules.Step.FORCE_OUT_OF_SERVICE
                    ? "the node has the taint " + NodeVolumes.OUT_OF_SERVICE
                    : "the node is not Ready, and no pod has needed the disk for 6 minutes");
    LOG.warn("Node {}: {}", name, message);
    // An event may be about a node that is gone, and "kubectl events" still shows it.
    Metadata about =
        node.map(NodeVolumes::metadata)
            .orElse(Metadata.of(ObjectMeta.newBuilder().setName(name).build()));
    events.warning(Kind.metadataOnly(Kinds.NODE.type()), about, "ForcedDetach", message);
  }
}
