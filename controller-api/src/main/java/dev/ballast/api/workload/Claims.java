package dev.ballast.api.workload;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Adopts the orphans that an owner selects, and releases what it no longer selects. The controller
 * needs {@code get} on the owner's kind and {@code patch} on the dependents'.
 *
 * @param <T> the form in which dependents are held
 */
public final class Claims<T> {
  private static final int INVALID = 422;

  private final ResourceType ownerType;
  private final Kind<T> kind;
  private final Reader reader;
  private final Writer writer;
  private final List<String> finalizers;

  /** Claims dependents of a built-in {@code kind} for owners of {@code ownerType}. */
  public Claims(ResourceType ownerType, Kind<T> kind, Reader reader, Writer writer) {
    this(ownerType, kind, reader, writer, List.of());
  }

  private Claims(
      ResourceType ownerType, Kind<T> kind, Reader reader, Writer writer, List<String> finalizers) {
    this.ownerType = ownerType;
    this.kind = kind;
    this.reader = reader;
    this.writer = writer;
    this.finalizers = finalizers;
  }

  /** The same, but the patch that adopts an object also gives it {@code finalizer}. */
  public Claims<T> withFinalizer(String finalizer) {
    return new Claims<>(ownerType, kind, reader, writer, List.of(finalizer));
  }

  /**
   * Returns the owner's dependents. An owner that is being deleted adopts and releases nothing.
   *
   * @param owned the objects whose controller is {@code owner}
   * @param candidates objects that may be orphans; any that have a controller are ignored
   * @throws ApiException a conflict, if the server no longer has the owner as the cache shows it
   */
  public List<T> claim(
      Metadata owner, Selector selector, Collection<T> owned, Collection<T> candidates) {
    List<T> claimed = new ArrayList<>(owned.size());
    for (T object : owned) {
      Metadata metadata = kind.metadata(object);
      if (selector.matches(metadata.labels())) {
        claimed.add(object);
      } else if (!owner.isDeleting()) {
        release(owner, metadata);
      }
    }
    List<Metadata> orphans =
        candidates.stream().map(kind::metadata).filter(it -> adopts(owner, selector, it)).toList();
    if (!orphans.isEmpty()) {
      requireAlive(owner);
      Owner reference = Owner.controller(ownerType, owner);
      orphans.forEach(orphan -> patchOwners(orphan, reference, finalizers).ifPresent(claimed::add));
    }
    return claimed;
  }

  private static boolean adopts(Metadata owner, Selector selector, Metadata object) {
    return object.controller().isEmpty()
        && !object.isDeleting()
        && !owner.isDeleting()
        && selector.matches(object.labels());
  }

  // The cache may not yet show a delete that orphaned these very objects. Adopting them again would
  // hand them to the garbage collector.
  private void requireAlive(Metadata owner) {
    Optional<Metadata> fresh = reader.get(Kind.metadataOnly(ownerType), owner.key());
    if (fresh.filter(it -> it.uid().equals(owner.uid()) && !it.isDeleting()).isEmpty()) {
      throw new ApiException(
          409, "Conflict", ownerType.kind() + " " + owner.key() + " is deleted, so adopts nothing");
    }
  }

  private void release(Metadata owner, Metadata object) {
    try {
      var _ = patchOwners(object, Map.of("$patch", "delete", "uid", owner.uid()), List.of());
    } catch (ApiException e) {
      // The UID differs: the object that we owned is gone.
      if (e.code() != INVALID) {
        throw e;
      }
    }
  }

  private Optional<T> patchOwners(Metadata object, Object reference, List<String> added) {
    Json metadata =
        Json.of(Map.of("uid", object.uid(), "ownerReferences", List.of(reference)))
            .with("finalizers", added.isEmpty() ? null : added);
    try {
      return Optional.of(
          writer.patch(kind, object.key(), Patch.strategic(Map.of("metadata", metadata))));
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
