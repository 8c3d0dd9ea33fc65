package dev.ballast.api.client;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.List;

/**
 * The one way to change the cluster. Methods return the server's copy, which the caches then show
 * too, or throw {@link ApiException}.
 *
 * <ul>
 *   <li><b>No lease, no write.</b> Each write checks that the term still lasts.
 *   <li><b>Trouble stays where it is.</b> Writes pass a bulkhead and a circuit breaker for their
 *       namespace, resource and verb. An open breaker fails fast, with the error that opened it.
 *   <li><b>Unknown fields survive</b>, as long as the object sent is a changed copy of one read.
 * </ul>
 *
 * <p>Whole objects are sent as models, JSON or records; the lean, projected and metadata-only forms
 * serve for patches and deletes.
 */
public interface Writer {
  /**
   * Creates an object. <b>A create is safe to repeat.</b> With {@code generateName} the name is
   * chosen before the request, and when the outcome is unknown the next create for the same owner
   * tries that name again, so one intention never makes two objects. If the first attempt turns out
   * to have worked, the caches get the object and the caller a {@linkplain ApiException#isConflict
   * conflict}.
   */
  <T> T create(Kind<T> kind, T object);

  /**
   * Creates one of an owner's objects that are not interchangeable, such as a DaemonSet's pod for
   * one node. A name whose outcome is unknown is tried again only for the same {@code slot}.
   */
  default <T> T create(Kind<T> kind, T object, String slot) {
    throw new UnsupportedOperationException("this writer has no slots");
  }

  /** Posts to a subresource, such as {@code token} or {@code eviction}, and returns the reply. */
  default Json createOn(ResourceType type, Key key, String subresource, Json body) {
    throw new UnsupportedOperationException("this writer cannot post to a subresource");
  }

  /** Replaces an object, provided that it still has the version in {@code object}. */
  <T> T update(Kind<T> kind, T object);

  /** Replaces a subresource that takes the whole object, such as a namespace's {@code finalize}. */
  <T> T update(Kind<T> kind, T object, String subresource);

  /**
   * Writes {@code next}'s status if it differs from {@code current}'s, as soon as {@code pace}
   * asks. An absent field and one at its zero value count as the same.
   *
   * <p>A write that may wait is not kept. The object is reconciled again when it is due, and that
   * reconcile's call is sent. Only the controller's own kind can wait.
   *
   * @return the server's copy, which is {@code current} if nothing was sent
   */
  <T> T updateStatus(Kind<T> kind, T current, T next, Pace pace);

  /** Patches an object, or applies it on the server. */
  <T> T patch(Kind<T> kind, Key key, Patch patch);

  /**
   * Sends an RFC 6902 patch. A {@code test} operation that fails makes the server answer 422.
   *
   * @param subresource empty for the object itself
   * @param operations anything that {@link Json#of} takes
   */
  default <T> T jsonPatch(Kind<T> kind, Key key, String subresource, List<?> operations) {
    throw new UnsupportedOperationException("this writer has no JSON patches");
  }

  /**
   * Deletes the object with this name and UID.
   *
   * @return false if it was already gone
   */
  boolean delete(ResourceType type, Metadata object, Deletion how);

  /** The same, giving a pod {@code grace} in place of its own grace period. */
  default boolean delete(ResourceType type, Metadata object, Deletion how, Duration grace) {
    throw new UnsupportedOperationException("this writer has no grace periods");
  }

  /** Deletes every object of a resource in a namespace. Caches follow by their watches. */
  void deleteAll(ResourceType type, String namespace);

  /**
   * Sets the replicas through {@code /scale}, provided that the object is still as {@code current}
   * saw it. Caches follow by their watches.
   */
  Scale scale(ResourceType type, Scale current, int replicas);

  /** A writer that records its changes under another field manager than {@code ballast}. */
  Writer as(String fieldManager);

  /** A writer whose requests the server checks and admits, but does not store. */
  Writer rehearsal();
}
