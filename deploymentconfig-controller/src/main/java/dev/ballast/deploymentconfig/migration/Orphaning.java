package dev.ballast.deploymentconfig.migration;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Deletes an owner and keeps its dependents, with or without a garbage collector. */
final class Orphaning {
  private static final String FINALIZER = "orphan";
  private static final int POLLS = 20;
  private static final Duration POLL = Duration.ofMillis(100);

  private final Reader reader;
  private final Writer writer;

  Orphaning(Reader reader, Writer writer) {
    this.reader = reader;
    this.writer = writer;
  }

  void delete(ResourceType type, Metadata owner, ResourceType dependents) {
    var _ = writer.delete(type, owner, Deletion.of(Deletion.Propagation.ORPHAN));
    for (int i = 0; i < POLLS; i++) {
      if (waiting(type, owner).isEmpty()) {
        return;
      }
      pause(POLL);
    }
    // The collector is off, or has yet to discover the kind. Its part is small, so do it here.
    for (Metadata dependent : reader.list(Kind.metadataOnly(dependents), owner.namespace())) {
      if (dependent.owners().stream().anyMatch(it -> it.uid().equals(owner.uid()))) {
        var reference = Map.of("$patch", "delete", "uid", owner.uid());
        patchIfThere(
            dependents,
            dependent,
            Patch.strategic(Map.of("metadata", Map.of("ownerReferences", List.of(reference)))));
      }
    }
    waiting(type, owner)
        .ifPresent(left -> {
          List<String> others =
              left.finalizers().stream().filter(it -> !it.equals(FINALIZER)).toList();
          patchIfThere(
              type,
              left,
              Patch.merge(
                  Map.of(
                      "metadata",
                      Map.of("resourceVersion", left.version(), "finalizers", others))));
        });
  }

  void patchIfThere(ResourceType type, Metadata object, Patch patch) {
    try {
      var _ = writer.patch(Kind.json(type), object.key(), patch);
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }

  static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CommandException("interrupted; run the command again to resume");
    }
  }

  private Optional<Metadata> waiting(ResourceType type, Metadata owner) {
    return reader
        .get(Kind.metadataOnly(type), owner.key())
        .filter(it -> it.uid().equals(owner.uid()) && it.finalizers().contains(FINALIZER));
  }
}
