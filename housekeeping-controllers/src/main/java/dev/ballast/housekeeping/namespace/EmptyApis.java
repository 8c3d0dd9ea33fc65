package dev.ballast.housekeeping.namespace;

import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.WorkQueue;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The APIs that offered nothing to delete from a namespace when they last answered, such as the
 * metrics APIs. While one of them is down, it holds no namespace. It outlasts a term.
 */
final class EmptyApis {
  static final Kind<Metadata> REGISTRATIONS =
      Kind.metadataOnly(
          new ResourceType("apiregistration.k8s.io", "v1", "APIService", "apiservices", false));

  private static final Key DISCOVERY = Key.of("discovery");
  private static final Duration PERIOD = Duration.ofSeconds(30);

  /** Outlasts the age of a refreshed catalog, and the server's delay in publishing a change. */
  private static final Duration SETTLING = Duration.ofMillis(1200);

  private final Set<String> empty = new HashSet<>();

  /** Looks at the server for a term: an API must be seen before it fails. */
  void follow(Term term) {
    WorkQueue queue =
        term.loops()
            .keyed(
                "namespace_discovery",
                _ -> {
                  learn(term.discovery().refresh());
                  return Result.againAt(term.clock().instant().plus(PERIOD));
                });
    queue.add(DISCOVERY);
    term.caches().of(REGISTRATIONS).onChange(_ -> queue.fold(DISCOVERY, SETTLING));
  }

  /** The APIs that fail discovery, and may hold something of a namespace's. */
  synchronized List<String> inDoubt(Catalog catalog) {
    learn(catalog);
    return catalog.failed().stream().filter(api -> !empty.contains(api)).toList();
  }

  private synchronized void learn(Catalog catalog) {
    empty.retainAll(catalog.failed());
    catalog.apiVersions().stream()
        .filter(api -> !catalog.failed().contains(api))
        .forEach(empty::add);
    catalog.resources().stream()
        .filter(Contents::isDeletable)
        .forEach(entry -> empty.remove(entry.type().apiVersion()));
  }
}
