package dev.ballast.node.ttl;

import dev.ballast.api.Controller;
import dev.ballast.api.Events;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.node.model.NodeView;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The TTL controller. The nodes' own annotations are its only memory, so a restart rewrites none of
 * them in a cluster whose size allows two values.
 */
public final class NodeTtl implements Reconciler<NodeView> {
  /** The cluster's size, and the step that most of its nodes have. */
  private record Census(int nodes, TtlStep usual) {}

  private final Cache<NodeView> nodes;
  private final WorkQueue queue;
  private final Writer writer;
  private final Events events;
  private @Nullable Census census;

  private NodeTtl(Term term) {
    nodes = term.caches().of(NodeView.KIND);
    queue = term.queue();
    writer = term.writer();
    events = term.events();
    WorkQueue recount = term.loops().keyed("ttlcontroller_size", _ -> recount());
    nodes.onChange(change -> {
      if (change.before() == null || change.after() == null) {
        recount.fold(Key.of("size"), Duration.ofMillis(200));
      }
    });
  }

  public static Controller<NodeView> controller() {
    return Controller.of("ttl-controller", NodeView.KIND)
        .alias("ttl")
        .queueName("ttlcontroller")
        .may(NodeView.KIND, "patch")
        .rivalWrites(NodeView.KIND.type(), "", "metadata", "annotations", NodeView.TTL)
        .runs(NodeTtl::new);
  }

  @Override
  public Result reconcile(NodeView node) {
    String wanted = wanted(node, census());
    if (wanted.equals(node.ttl())) {
      return Result.done();
    }
    try {
      var annotations = Map.of("annotations", Map.of(NodeView.TTL, wanted));
      writer.patch(
          NodeView.KIND, node.metadata().key(), Patch.merge(Map.of("metadata", annotations)));
      return Result.done();
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        events.warning(
            NodeView.KIND,
            node,
            "FailedNodeUpdate",
            "Cannot set " + NodeView.TTL + ": " + e.getMessage());
      }
      throw e;
    }
  }

  private static String wanted(NodeView node, Census census) {
    return TtlStep.of(node.ttl()).orElse(census.usual()).suiting(census.nodes()).annotation();
  }

  private synchronized Census census() {
    if (census == null) {
      List<NodeView> all = nodes.all();
      Map<String, Long> counts =
          all.stream().collect(Collectors.groupingBy(NodeView::ttl, Collectors.counting()));
      TtlStep usual =
          Collections.max(
              List.of(TtlStep.values()),
              Comparator.comparingLong(it -> counts.getOrDefault(it.annotation(), 0L)));
      census = new Census(all.size(), usual);
    }
    return census;
  }

  private synchronized Result recount() {
    census = null;
    Census now = census();
    nodes.all().stream()
        .filter(node -> !wanted(node, now).equals(node.ttl()))
        .forEach(node -> queue.add(node.metadata().key()));
    return Result.done();
  }
}
