package dev.ballast.storage.attach;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Key;
import dev.ballast.storage.attach.AttachRules.Health;
import dev.ballast.storage.attach.AttachRules.Step;
import dev.ballast.storage.shared.Attempts;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;

/**
 * Brings one node's disks in line with its pods. All that it acts on is in the cluster, so a new
 * leader carries on wherever the last one stopped.
 */
final class NodeReconciler implements Reconciler<Key> {
  private final Cache<NodeVolumes> nodes;
  private final Cache<Attachment> attachments;
  private final Reader reader;
  private final Wants wants;
  private final DeletedNodes deleted;
  private final UnmountClocks clocks;
  private final DiskWriter writer;
  private final AttachEvents events;
  private final AttachMetrics metrics;

  @Inject
  NodeReconciler(
      Caches caches,
      Reader reader,
      Wants wants,
      DeletedNodes deleted,
      UnmountClocks clocks,
      DiskWriter writer,
      AttachEvents events,
      AttachMetrics metrics) {
    this.nodes = caches.of(NodeVolumes.KIND);
    this.attachments = caches.of(Attachment.KIND);
    this.reader = reader;
    this.wants = wants;
    this.deleted = deleted;
    this.clocks = clocks;
    this.writer = writer;
    this.events = events;
    this.metrics = metrics;
  }

  @Override
  public Result reconcile(Key key) {
    String name = key.name();
    Optional<NodeVolumes> node = nodes.get(key);
    Collection<Want> wanted = wants.on(name);
    List<Move> moves = plan(name, node, wanted);
    metrics.observe(name, moves);
    writer.settle(name, moves);
    if (node.isEmpty() && moves.stream().allMatch(move -> move.placement().attachment() == null)) {
      deleted.forget(name);
    }
    if (moves.isEmpty() && wanted.isEmpty()) {
      return Result.done();
    }
    Result told =
        node.filter(NodeVolumes::managed)
            .map(it -> events.report(it, wanted, moves))
            .orElse(Result.done());
    List<Move> creates = moves.stream().filter(move -> move.step() == Step.CREATE).toList();
    return Attempts.all(
            List.of(
                () -> listAndDetach(name, node, moves),
                () -> Attempts.each(creates, move -> writer.create(name, move))))
        .or(told)
        .or(clocks.nextTimeout(name, Health.of(node), moves));
  }

  private List<Move> plan(String name, Optional<NodeVolumes> node, Collection<Want> wanted) {
    Optional<NodeVolumes> known = node.or(() -> deleted.lastSeen(name));
    List<Placement> placements =
        known.isPresent() && !known.get().managed()
            ? List.of()
            : Placement.on(name, known, wanted, attachments.by(Attachment.BY_NODE, name)).stream()
                .filter(it -> node.isPresent() || it.attachment() != null)
                .toList();
    return clocks.plan(name, Health.of(node), placements);
  }

  /**
   * The kubelet declares a use first, and checks the list second. So a disk that has left the list,
   * and is then still not in use, cannot be mounted any more.
   */
  private Result listAndDetach(String name, Optional<NodeVolumes> node, List<Move> moves) {
    Result listing = node.map(it -> writer.list(it, moves)).orElse(Result.done());
    if (moves.stream().noneMatch(NodeReconciler::deletesAttachment)) {
      return listing;
    }
    Optional<NodeVolumes> fresh = reader.get(NodeVolumes.KIND, Key.of(name));
    if (fresh.isEmpty() && node.isPresent()) {
      return Result.retry(); // What it last had in use is still on its way.
    }
    List<Move> confirmed = plan(name, fresh, wants.on(name));
    List<Move> leaving =
        confirmed.stream().filter(move -> move.placement().want() == null).toList();
    fresh.ifPresent(it -> writer.list(it, leaving));
    // A disk that had to be unlisted only now needs a reading from after that.
    List<Move> safe =
        leaving.stream()
            .filter(
                move -> deletesAttachment(move) && (fresh.isEmpty() || !move.placement().listed()))
            .toList();
    return Attempts.each(safe, move -> writer.delete(name, fresh, move)).or(listing);
  }

  private static boolean deletesAttachment(Move move) {
    return move.step().detaches() && move.placement().attachment() != null;
  }
}
