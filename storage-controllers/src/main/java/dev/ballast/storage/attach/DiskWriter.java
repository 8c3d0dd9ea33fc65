package dev.ballast.storage.attach;

import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.storage.attach.AttachRules.Step;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Storage.VolumeAttachment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.inject.Inject;

/** Makes the three writes of attaching and detaching, each past {@link Occupancy}. */
final class DiskWriter {
  private final Writer writer;
  private final Occupancy occupancy;
  private final Wants wants;
  private final Cache<NodeVolumes> nodes;
  private final AttachEvents events;
  private final AttachMetrics metrics;

  @Inject
  DiskWriter(
      Writer writer,
      Occupancy occupancy,
      Wants wants,
      Caches caches,
      AttachEvents events,
      AttachMetrics metrics) {
    this.writer = writer;
    this.occupancy = occupancy;
    this.wants = wants;
    this.nodes = caches.of(NodeVolumes.KIND);
    this.events = events;
    this.metrics = metrics;
  }

  /** Ends the doubt about earlier writes that the caches now show. */
  void settle(String node, List<Move> moves) {
    occupancy.settle(node, moves.stream().filter(move -> move.placement().isPresent()).toList());
  }

  Result create(String node, Move move) {
    Optional<Result> wait = waitForOthers(node, move);
    if (wait.isPresent()) {
      return wait.get();
    }
    VolumeAttachment attachment =
        Attachment.request((Disk.Csi) move.want().disk(), move.want().source(), node);
    metrics.begin(node, move);
    send(node, List.of(move), () -> writer.create(StorageKinds.ATTACHMENT, attachment));
    return Result.done();
  }

  /** Replaces {@code volumesAttached}, provided that the node is still as it was read. */
  Result list(NodeVolumes node, List<Move> moves) {
    String name = node.metadata().name();
    Result again = Result.done();
    List<Move> allowed = new ArrayList<>();
    for (Move move : moves) {
      Optional<Result> wait =
          move.step() == Step.LIST ? waitForOthers(name, move) : Optional.empty();
      if (wait.isPresent()) {
        again = again.or(wait.get());
      } else {
        allowed.add(move);
      }
    }
    Map<String, String> next = Move.applyTo(node.listed(), allowed);
    if (next.equals(node.listed())) {
      return again;
    }
    List<Move> added = allowed.stream().filter(move -> move.step() == Step.LIST).toList();
    List<Move> direct =
        allowed.stream()
            .filter(move -> move.placement().disk() instanceof Disk.Direct)
            .filter(move -> move.step() == Step.LIST || move.step().detaches())
            .toList();
    direct.forEach(move -> metrics.begin(name, move));
    send(
        name,
        added,
        () -> writer.patch(NodeVolumes.KIND, node.metadata().key(), listing(node, next)));
    added.forEach(move -> events.attached(move.want()));
    direct.forEach(move -> reportIfForced(name, Optional.of(node), move));
    return again;
  }

  Result delete(String name, Optional<NodeVolumes> node, Move move) {
    Attachment attachment = Objects.requireNonNull(move.placement().attachment());
    metrics.begin(name, move);
    try {
      if (writer.delete(
          StorageKinds.ATTACHMENT.type(), attachment.metadata(), Deletion.BACKGROUND)) {
        reportIfForced(name, node, move);
      }
    } catch (ApiException e) {
      metrics.failed(name, move);
      events.detachFailed(attachment, e);
      throw e;
    }
    return Result.done();
  }

  private static Patch listing(NodeVolumes node, Map<String, String> listed) {
    var entries =
        listed.entrySet().stream()
            .map(it -> Map.of("name", it.getKey(), "devicePath", it.getValue()))
            .toList();
    return Patch.merge(
            Map.of(
                "metadata", Map.of("resourceVersion", node.metadata().version()),
                "status", Map.of("volumesAttached", entries)))
        .on("status");
  }

  private Optional<Result> waitForOthers(String node, Move move) {
    return occupancy
        .enter(node, move, () -> preferredTo(move.want()))
        .map(obstacle -> obstacle.again().or(events.blocked(move.want(), obstacle.node())));
  }

  /** A pod that is terminating gives way to its successor. */
  private Stream<String> preferredTo(Want want) {
    return want.isOnlyForTerminatingPods()
        ? wants.podsOf(want.disk()).stream()
            .filter(pod -> !pod.metadata().isDeleting())
            .map(StoragePod::node)
            .filter(node -> nodes.get(Key.of(node)).filter(NodeVolumes::managed).isPresent())
        : Stream.empty();
  }

  private void send(String node, List<Move> arriving, Runnable write) {
    try {
      occupancy.write(node, arriving, write);
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isAlreadyExists()) {
        for (Move move : arriving) {
          metrics.failed(node, move);
          events.attachFailed(move.want(), e.getMessage());
        }
      }
      throw e;
    }
  }

  private void reportIfForced(String name, Optional<NodeVolumes> node, Move move) {
    if (move.step().isForced()) {
      metrics.forced(move.step());
      events.forced(name, node, move);
    }
  }
}
