package dev.ballast.api;

import dev.ballast.api.object.Kind;

/**
 * Records Kubernetes events. Sending happens in the background, and never blocks or throws.
 *
 * <p>Normal events with one object and reason that come close together are sent as one, with their
 * messages joined by "; ". A repeated message raises the first event's count, which for a warning
 * may lag. When an object or the process floods, the excess is dropped.
 */
public interface Events {
  /** Records something that went as intended. */
  <T> void normal(Kind<T> kind, T object, String reason, String message);

  /** Records something that the person on call should see. */
  <T> void warning(Kind<T> kind, T object, String reason, String message);
}
