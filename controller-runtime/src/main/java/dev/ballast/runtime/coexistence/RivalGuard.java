package dev.ballast.runtime.coexistence;

import dev.ballast.api.RivalWrite;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.cache.TermCaches;
import dev.ballast.runtime.election.ObservedLease;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Payload.ManagedFields;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches for one controller's rival, and stands that controller down for as long as it lasts. */
final class RivalGuard implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(TwoWriters.class);

  private final HostedController controller;
  private final String name;
  private final Rivalry rivalry;
  private final List<Runnable> undo = new ArrayList<>();

  RivalGuard(ControllerHost host, HostedController controller, Rivalry rivalry) {
    this.controller = controller;
    this.name = controller.declaration().name();
    this.rivalry = rivalry;
    for (RivalWrite sign : RivalSigns.of(controller.declaration())) {
      List<Kind<?>> watched = RivalSigns.watchedFor(controller.declaration(), sign);
      if (sign.fieldPath().isEmpty()) {
        undo.add(host.observe(sign.type(), object -> inspect(sign, watched, object)));
      } else {
        watched.forEach(kind -> watchField(host.caches(name), sign, kind));
      }
    }
  }

  private void inspect(RivalWrite sign, List<Kind<?>> watched, Payload object) {
    List<ManagedFields> writers = object.managedFields();
    if (writers.stream().anyMatch(entry -> entry.manager().equals(Rivalry.STOCK_MANAGER))) {
      Metadata metadata = object.metadata();
      if (watched.stream().anyMatch(kind -> kind.labelSelector().matches(metadata.labels()))) {
        written(sign, metadata.key(), writers);
      }
    }
  }

  private void watchField(TermCaches caches, RivalWrite sign, Kind<?> watched) {
    undo.add(caches::close);
    caches
        .of(WatchedField.kind(watched, sign.fieldPath()))
        .onChange(change ->
            written(sign, change.latest().metadata().key(), WatchedField.writersOf(change)));
  }

  synchronized boolean isActive() {
    return rivalry.isActive();
  }

  private synchronized void written(RivalWrite sign, Key object, List<ManagedFields> writers) {
    if (rivalry.begins(writers, sign.subresource(), System.nanoTime())) {
      String what =
          "%s wrote %s %s".formatted(Rivalry.STOCK_MANAGER, RivalSigns.describe(sign), object);
      controller.standDown(what);
      log.error(
          "Two writers: {}, so {} has stopped writing. Add -{} to the stock manager's"
              + " --controllers on every node; it resumes a minute after the last such write",
          what,
          name,
          name);
    }
  }

  synchronized void review(ObservedLease stock, long readAt) {
    if (rivalry.ends(stock, readAt)) {
      log.info("{} resumes: the stock manager that ran it too has gone", name);
      controller.resume();
    }
  }

  @Override
  public void close() {
    undo.forEach(Runnable::run);
  }
}
