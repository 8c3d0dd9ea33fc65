package dev.ballast.storage.shared;

import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A finalizer, to be edited in a model: most storage roles may update, and may not patch.
 *
 * @param name such as {@code kubernetes.io/pv-protection}
 */
public record Finalizer(String name) {
  /** Whether the object has it. */
  public boolean isOn(ObjectMeta meta) {
    return meta.getFinalizersList().contains(name);
  }

  /** Whether the object lives and lacks it, or is being deleted and waits for it. */
  public boolean isDue(ObjectMeta meta) {
    return meta.hasDeletionTimestamp() == isOn(meta);
  }

  /** The next metadata of an object that is to stay while it is in use; empty for no change. */
  public Optional<ObjectMeta> guard(ObjectMeta meta, BooleanSupplier inUse) {
    if (!isDue(meta)) {
      return Optional.empty();
    }
    if (!isOn(meta)) {
      return Optional.of(addedTo(meta));
    }
    return inUse.getAsBoolean() ? Optional.empty() : Optional.of(removedFrom(meta));
  }

  /** The metadata with it. */
  public ObjectMeta addedTo(ObjectMeta meta) {
    return meta.toBuilder().addFinalizers(name).build();
  }

  /** The metadata without it. */
  public ObjectMeta removedFrom(ObjectMeta meta) {
    return meta.toBuilder()
        .clearFinalizers()
        .addAllFinalizers(meta.getFinalizersList().stream().filter(it -> !it.equals(name)).toList())
        .build();
  }
}
