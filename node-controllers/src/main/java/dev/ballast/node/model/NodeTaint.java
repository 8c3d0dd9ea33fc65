package dev.ballast.node.model;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Timestamps;
import dev.ballast.support.Tolerations;
import io.kubernetes.client.proto.V1.Taint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A taint.
 *
 * @param timeAdded null if its author gave none, as {@code kubectl taint} does not
 */
public record NodeTaint(String key, String value, String effect, @Nullable Instant timeAdded) {
  public static final String NOT_READY = "node.kubernetes.io/not-ready";
  public static final String UNREACHABLE = "node.kubernetes.io/unreachable";

  static NodeTaint of(Taint taint) {
    Instant added =
        taint.getTimeAdded().getSeconds() == 0 ? null : Timestamps.read(taint.getTimeAdded());
    return new NodeTaint(taint.getKey(), taint.getValue(), taint.getEffect(), added);
  }

  public boolean evicts() {
    return effect.equals(Tolerations.NO_EXECUTE);
  }

  /** Whether it is one of the two NoExecute taints that follow a node's Ready condition. */
  public boolean evictsForHealth() {
    return evicts() && (key.equals(NOT_READY) || key.equals(UNREACHABLE));
  }

  /** Its form in a patch. */
  public Json toJson() {
    return Json.of(this).with("value", value.isEmpty() ? null : value);
  }

  Taint toModel() {
    return Taint.newBuilder().setKey(key).setValue(value).setEffect(effect).build();
  }

  /** As kubectl spells it. */
  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
