package dev.ballast.api.client;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Consistent reads that bypass the caches. Each has a deadline, and throws {@link ApiException}.
 */
public interface Reader {
  /**
   * One object. Empty only if the server says that this very object is not there: a 404 for the
   * whole resource, as while a CRD or an aggregated API is down, is thrown.
   */
  <T> Optional<T> get(Kind<T> kind, Key key);

  /** The objects that the kind's selector matches, in a namespace or, given "", in all. */
  <T> List<T> list(Kind<T> kind, String namespace);

  /** An object's {@code /scale}. */
  Scale scale(ResourceType type, Key key);

  /**
   * Any other JSON document, such as a metric or a list with a field selector.
   *
   * @param path the URL's segments, unescaped: {@code apis, metrics.k8s.io, v1beta1, pods}
   * @param query the URL's parameters, unescaped
   * @param deadline how long to wait in all
   */
  Json document(List<String> path, Map<String, String> query, Duration deadline);

  /**
   * The same, with the identity that lists and watches. Use it to confirm what a cache shows where
   * the controller's own account may not read that kind.
   */
  default Reader asManager() {
    return this;
  }
}
