package ${package};

import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.Pace;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Condition;
import dev.ballast.api.object.Custom;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.V1.ConfigMap;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

record Publisher(
    Board board, Cache<ConfigMap> pages, Writer writer, InstantSource clock, Metrics.Counter posted)
    implements Reconciler<Custom<Notice.Spec, Notice.Status>> {

  private static final Map<String, String> LABELS = Map.of("example.com/notice", "true");

  /** Only our own ConfigMaps are watched and cached. */
  static final Kind<ConfigMap> PAGES = Kinds.CONFIG_MAP.labelled(Selector.of(LABELS));

  @Override
  public Result reconcile(Custom<Notice.Spec, Notice.Status> notice) {
    Metadata metadata = notice.metadata();
    String text = notice.spec().page();
    var page = new Key(metadata.namespace(), metadata.name() + "-notice");
    if (pages.ownedBy(metadata).stream().noneMatch(it -> text.equals(it.getDataMap().get("text")))) {
      var owners = List.of(Owner.controller(Notice.KIND.type(), metadata));
      Json wanted =
          Json.EMPTY
              .with("metadata", Map.of("labels", LABELS, "ownerReferences", owners))
              .with("data", Map.of("text", text));
      writer.patch(PAGES, page, Patch.apply(wanted));
    }
    if (board.post(metadata.key(), text)) {
      posted.add(1, notice.status().isEmpty() ? "new" : "changed");
    }
    var ready = Condition.of("Ready", true, "Posted", "It is on the board", metadata, clock.instant());
    var status =
        new Notice.Status(
            metadata.generation(),
            board.fileOf(metadata.key()).toString(),
            ready.setIn(notice.status().map(Notice.Status::conditions).orElse(null)));
    writer.updateStatus(Notice.KIND, notice, notice.withStatus(status), Pace.NOW);
    return Result.done();
  }

  /** The garbage collector removes the ConfigMap, but knows nothing of the file. */
  @Override
  public Result cleanUp(Custom<Notice.Spec, Notice.Status> notice) {
    board.remove(notice.metadata().key());
    return Result.done();
  }

  @Override
  public void stop() {
    board.close();
  }
}
