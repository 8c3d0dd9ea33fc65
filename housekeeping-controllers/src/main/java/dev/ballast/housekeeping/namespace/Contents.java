package dev.ballast.housekeeping.namespace;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Gatherers;
import javax.inject.Inject;

/** Deletes what a terminating namespace holds: its pods, and only then the rest. */
final class Contents {
  private static final ResourceType PODS = Kinds.POD.type();
  private static final int AT_ONCE = 8;

  /** Up to this many objects of a resource are deleted one by one, each with its UID. */
  private static final int FEW = 100;

  /** A background deletion lifts these, so a namespace needs no garbage collector to go. */
  private static final Set<String> CASCADE_FINALIZERS = Set.of("orphan", "foregroundDeletion");

  private final Discovery discovery;
  private final EmptyApis emptyApis;
  private final Reader reader;
  private final Writer writer;

  @Inject
  Contents(Discovery discovery, EmptyApis emptyApis, Reader reader, Writer writer) {
    this.discovery = discovery;
    this.emptyApis = emptyApis;
    this.reader = reader;
    this.writer = writer;
  }

  /** What a namespace can hold, each resource once. The server offers events in two groups. */
  static List<Catalog.Entry> deletable(List<Catalog.Entry> resources) {
    Set<String> seen = new HashSet<>(Set.of("events.events.k8s.io"));
    return resources.stream()
        .filter(Contents::isDeletable)
        .filter(it -> seen.add(it.type().toString()))
        .toList();
  }

  static boolean isDeletable(Catalog.Entry resource) {
    return resource.type().namespaced() && resource.verbs().contains("delete");
  }

  /** An API may name a verb that it then answers so. Such a resource holds no namespace. */
  static boolean isUnsupported(ApiException refusal) {
    return refusal.isNotFound() || refusal.code() == 405;
  }

  Remains delete(Metadata namespace) {
    Catalog catalog;
    try {
      catalog = discovery.refresh();
    } catch (ApiException e) {
      return Remains.undiscovered(List.of("every API (" + e.getMessage() + ")"));
    }
    Remains undiscovered = Remains.undiscovered(emptyApis.inDoubt(catalog));
    // A pod must not outlive the network policies that confine it, nor what it mounts.
    Remains pods = deleteListed(namespace, PODS, true);
    if (!pods.isNothing()) {
      return pods.and(undiscovered);
    }
    return deletable(catalog.resources()).stream()
        .filter(entry -> !entry.type().equals(PODS))
        .gather(Gatherers.mapConcurrent(AT_ONCE, entry -> delete(namespace, entry)))
        .reduce(undiscovered, Remains::and);
  }

  private Remains delete(Metadata namespace, Catalog.Entry resource) {
    boolean offersCollection = resource.verbs().contains("deletecollection");
    return resource.verbs().contains("list")
        ? deleteListed(namespace, resource.type(), offersCollection)
        : deleteUnlisted(namespace, resource.type(), offersCollection);
  }

  /** What cannot be listed can only be deleted as a whole, and is then taken to be gone. */
  private Remains deleteUnlisted(Metadata namespace, ResourceType type, boolean offersCollection) {
    try {
      if (offersCollection && isStillTerminating(namespace)) {
        writer.deleteAll(type, namespace.name());
      }
      return Remains.NOTHING;
    } catch (ApiException e) {
      return isUnsupported(e) ? Remains.NOTHING : Remains.failure(type, e);
    }
  }

  private Remains deleteListed(Metadata namespace, ResourceType type, boolean offersCollection) {
    List<Metadata> objects = List.of();
    try {
      objects = list(type, namespace);
      List<Metadata> due = objects.stream().filter(Contents::needsDeleting).toList();
      if (due.isEmpty() || !isStillTerminating(namespace)) {
        return Remains.of(type, objects);
      }
      Remains refused =
          offersCollection && due.size() > FEW && deleteTogether(type, namespace)
              ? Remains.NOTHING
              : deleteEach(type, due);
      return Remains.of(type, list(type, namespace)).and(refused);
    } catch (ApiException e) {
      return objects.isEmpty() && isUnsupported(e) && !type.equals(PODS)
          ? deleteUnlisted(namespace, type, offersCollection)
          : Remains.of(type, objects).and(Remains.failure(type, e));
    }
  }

  private static boolean needsDeleting(Metadata object) {
    return !object.isDeleting() || !Collections.disjoint(object.finalizers(), CASCADE_FINALIZERS);
  }

  private List<Metadata> list(ResourceType type, Metadata namespace) {
    return reader.list(Kind.metadataOnly(type), namespace.name());
  }

  /** Asked after each list, so that what was listed cannot belong to a successor of that name. */
  private boolean isStillTerminating(Metadata namespace) {
    return reader
        .get(Kind.metadataOnly(Kinds.NAMESPACE.type()), namespace.key())
        .filter(fresh -> fresh.uid().equals(namespace.uid()) && fresh.isDeleting())
        .isPresent();
  }

  /** False if the server stopped at an object that it refuses to delete, or at the verb. */
  private boolean deleteTogether(ResourceType type, Metadata namespace) {
    try {
      writer.deleteAll(type, namespace.name());
      return true;
    } catch (ApiException e) {
      if (e.isTransient()) {
        throw e;
      }
      return false;
    }
  }

  private Remains deleteEach(ResourceType type, List<Metadata> objects) {
    List<Remains> outcomes =
        objects.stream()
            .gather(Gatherers.mapConcurrent(AT_ONCE, object -> deleteOne(type, object)))
            .toList();
    return outcomes.stream().filter(it -> !it.isNothing()).findFirst().orElse(Remains.NOTHING);
  }

  private Remains deleteOne(ResourceType type, Metadata object) {
    try {
      writer.delete(type, object, Deletion.BACKGROUND);
      return Remains.NOTHING;
    } catch (ApiException e) {
      return Remains.failure(type, e);
    }
  }
}
