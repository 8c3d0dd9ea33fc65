package dev.ballast.network.slices;

import dev.ballast.api.Metrics;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Sends a {@link SlicePlan}: creates, updates and then deletes, so that no endpoint is missed. */
public final class SliceWriter {
  private final Writer writer;
  private final RunningTotal changes;

  /** {@code subsystem} begins the name of its metric. */
  public SliceWriter(Writer writer, Metrics metrics, String subsystem) {
    this.writer = writer;
    changes =
        new RunningTotal(metrics, subsystem + "_changes", "Writes to EndpointSlices", "operation");
  }

  /** Returns the resource versions of the slices that there are afterwards. */
  public Set<String> send(SlicePlan plan) {
    List<String> versions = new ArrayList<>();
    plan.kept().forEach(slice -> versions.add(slice.version()));
    ApiException refusedCreate = null;
    try {
      for (EndpointSlice slice : plan.creates()) {
        versions.add(writer.create(Kinds.ENDPOINT_SLICE, slice).getMetadata().getResourceVersion());
        changes.count("create");
      }
    } catch (ApiException e) {
      if (plan.moves()) {
        throw e;
      }
      // A quota that allows no further slice must not keep a dead pod in the others.
      refusedCreate = e;
    }
    for (EndpointSlice slice : plan.updates()) {
      versions.add(writer.update(Kinds.ENDPOINT_SLICE, slice).getMetadata().getResourceVersion());
      changes.count("update");
    }
    if (refusedCreate != null) {
      throw refusedCreate;
    }
    plan.deletes().forEach(this::delete);
    return Set.copyOf(versions);
  }

  public void delete(Metadata slice) {
    writer.delete(Kinds.ENDPOINT_SLICE.type(), slice, Deletion.BACKGROUND);
    changes.count("delete");
  }
}
