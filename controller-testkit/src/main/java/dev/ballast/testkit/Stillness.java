package dev.ballast.testkit;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.cache.SharedCaches.Contents;
import dev.ballast.runtime.wire.Scope;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells, without waiting, whether anything can still happen in a run before its clock moves. */
final class Stillness {
  private final Sandbox sandbox;
  private final Controllers controllers;
  private final Set<ResourceType> watched;

  Stillness(Sandbox sandbox, Controllers controllers) {
    this.sandbox = sandbox;
    this.controllers = controllers;
    watched =
        controllers.selected().stream()
            .flatMap(controller -> controller.watched().stream())
            .map(Kind::type)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** Asked twice, because work passes from a listener to a queue and between controllers. */
  boolean controllersAreIdle() {
    return IntStream.range(0, 2).allMatch(_ -> controllers.host().isIdle());
  }

  /** Whether the nodes have done their part, and the watches have delivered all of it. */
  boolean nothingIsOnItsWay() {
    return sandbox.namespaces.stream().allMatch(sandbox.nodes::isIdle)
        && (sandbox.network.holdsWatches() || cachesAreCurrent());
  }

  // The garbage collector caches every kind, and most of them cannot have changed.
  private boolean cachesAreCurrent() {
    Set<ResourceType> touched = sandbox.footprint.types();
    return controllers.host().cached().stream()
        .filter(it -> watched.contains(it.scope().type()) || touched.contains(it.scope().type()))
        .allMatch(this::isCurrent);
  }

  private boolean isCurrent(Contents cache) {
    Scope scope = cache.scope();
    Kind<Metadata> kind = Kind.metadataOnly(scope.type()).labelled(scope.selector());
    for (var field : scope.fields().entrySet()) {
      kind = kind.where(field.getKey(), field.getValue());
    }
    if (!scope.name().isEmpty()) {
      kind = kind.where("metadata.name", scope.name());
    }
    return versions(sandbox.cluster.admin.reader().list(kind, scope.namespace()))
        .equals(versions(cache.objects()));
  }

  private Map<Key, String> versions(List<Metadata> objects) {
    return objects.stream()
        .filter(object -> sandbox.footprint.owns(object.key()))
        .collect(Collectors.toMap(Metadata::key, Metadata::version));
  }
}
