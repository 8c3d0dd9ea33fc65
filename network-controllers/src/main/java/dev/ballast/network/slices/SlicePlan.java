package dev.ballast.network.slices;

import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.util.List;

/**
 * The writes that bring a Service's slices up to date, in the order in which to send them.
 *
 * @param kept the slices that need none
 * @param moves whether an endpoint leaves one slice for another
 * @param tally what the slices hold afterwards
 */
public record SlicePlan(
    List<EndpointSlice> creates,
    List<EndpointSlice> updates,
    List<Metadata> deletes,
    List<Metadata> kept,
    boolean moves,
    Tally tally) {
  /**
   * A Service's slices in numbers.
   *
   * @param fewestSlices how many there would be if all were full
   */
  public record Tally(int endpoints, int ready, int slices, int fewestSlices) {}

  public int writes() {
    return creates.size() + updates.size() + deletes.size();
  }
}
