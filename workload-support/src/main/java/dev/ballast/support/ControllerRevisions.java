package dev.ballast.support;

import com.google.protobuf.ByteString;
import dev.ballast.api.Controller;
import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Runtime.RawExtension;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import io.kubernetes.client.proto.V1Apps.ControllerRevision;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Keeps the history of a kind's pod templates, in the form that the stock manager and {@code
 * kubectl rollout} read.
 *
 * <p>Only the server's JSON says exactly which fields a template has, so a new template costs one
 * read of its set. Revisions are updated and never patched: a patch would print their data again,
 * which the server refuses unless the bytes come out the same.
 *
 * @param <T> the kind of set
 */
public final class ControllerRevisions<T> {
  private static final int LONGEST_PREFIX = 223;
  private static final Index<Revision> ORPHANS =
      it -> it.metadata().controller().isEmpty() ? List.of(it.metadata().namespace()) : List.of();

  private final Kind<T> kind;
  private final String hashLabel;
  private final Cache<Revision> cache;
  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final Memory<AtomicReference<Comparison>> comparisons;

  /**
   * What a set says about its history.
   *
   * @param vouchedFor the revision that its status gives for this very generation; may be empty
   */
  public record Subject(
      Metadata metadata,
      Selector selector,
      PodTemplateSpec template,
      int collisionCount,
      String vouchedFor) {}

  /** The UIDs of the revisions that a template was compared with, and of those that matched. */
  private record Comparison(ByteString template, Set<String> compared, Set<String> matching) {}

  /** {@code hashLabel} is the label that holds the hash on this kind's revisions. */
  public ControllerRevisions(Kind<T> kind, String hashLabel, Term term) {
    this.kind = kind;
    this.hashLabel = hashLabel;
    this.cache = term.caches().of(Revision.KIND);
    this.reader = term.reader();
    this.writer = term.writer();
    this.events = term.events();
    var none = new Comparison(ByteString.EMPTY, Set.of(), Set.of());
    this.comparisons = term.memory(kind, () -> new AtomicReference<>(none));
  }

  /** Declares what a controller needs for this. An orphan wakes the sets that select it. */
  public static <T> Controller.Builder<T> declare(
      Controller.Builder<T> controller, Kind<T> kind, Function<T, Selector> selector) {
    return controller
        .owns(Revision.KIND)
        .watches(Revision.KIND, new Adopters<>(kind, selector).of(Revision.KIND))
        .may(kind, "get", "list")
        .mayOn(kind, "finalizers", "update")
        .may(Revision.KIND, "list", "create", "update", "delete");
  }

  /** Adopts orphans, and makes the revision of the set's template exist and be the newest. */
  public History sync(T object, Subject set) {
    try {
      return history(set, claim(set));
    } catch (ApiException e) {
      if (!e.isConflict()) {
        events.warning(
            kind,
            object,
            "FailedCreate",
            "Error recording the template in a ControllerRevision: " + e.getMessage());
      }
      throw e;
    }
  }

  public void delete(List<Revision> revisions) {
    revisions.forEach(
        it -> writer.delete(Revision.KIND.type(), it.metadata(), Deletion.BACKGROUND));
  }

  private History history(Subject set, List<Revision> owned) {
    AtomicReference<Comparison> memory = comparisons.of(set.metadata());
    Comparison last = Objects.requireNonNull(memory.get());
    ByteString template = set.template().toByteString();
    boolean unchanged = last.template().equals(template);
    // What is known stands, since a newer server may have added defaults to the template.
    Predicate<Revision> known =
        it ->
            it.name().equals(set.vouchedFor())
                || (unchanged && last.matching().contains(it.metadata().uid()));
    List<Revision> matching = owned.stream().filter(known).toList();
    boolean compared = !set.vouchedFor().isEmpty() || last.compared().containsAll(uids(owned));
    History history;
    if (compared && !matching.isEmpty()) {
      history = reuse(set, owned, matching);
    } else {
      Json whole = read(set);
      Json json = whole.at("spec", "template");
      matching = owned.stream().filter(known.or(it -> it.means(json))).toList();
      history = matching.isEmpty() ? create(set, whole, owned) : reuse(set, owned, matching);
    }
    Set<String> all = uids(owned);
    Set<String> same = uids(matching);
    all.add(history.latest().metadata().uid());
    same.add(history.latest().metadata().uid());
    memory.set(new Comparison(template, Set.copyOf(all), Set.copyOf(same)));
    return history;
  }

  private History reuse(Subject set, List<Revision> owned, List<Revision> matching) {
    Revision match = matching.getLast();
    List<Revision> older = owned.stream().filter(it -> !it.equals(match)).toList();
    long next = nextNumber(older);
    Revision latest = match.number() >= next ? match : edit(match, it -> it.setRevision(next));
    return new History(
        latest, older, matching.subList(0, matching.size() - 1), set.collisionCount());
  }

  private History create(Subject set, Json whole, List<Revision> owned) {
    Json template = whole.at("spec", "template");
    ByteString data = Revision.dataOf(template);
    String name = set.metadata().name();
    for (int collisions = set.collisionCount(); ; collisions++) {
      String hash = Revision.hashOf(data, collisions);
      var metadata =
          ObjectMeta.newBuilder()
              .setNamespace(set.metadata().namespace())
              .setName(name.substring(0, Math.min(name.length(), LONGEST_PREFIX)) + "-" + hash)
              .putAllLabels(set.template().getMetadata().getLabelsMap())
              .putLabels(hashLabel, hash)
              .putAllAnnotations(whole.at("metadata", "annotations").texts())
              .addOwnerReferences(Owner.controller(kind.type(), set.metadata()).toModel());
      Revision holder =
          createOrGet(
              ControllerRevision.newBuilder()
                  .setMetadata(metadata)
                  .setData(RawExtension.newBuilder().setRaw(data))
                  .setRevision(nextNumber(owned))
                  .build());
      boolean foreign =
          holder.metadata().controller().filter(it -> !it.is(kind.type())).isPresent();
      if (!foreign && holder.means(template)) {
        return new History(holder, owned, List.of(), collisions);
      }
    }
  }

  private Revision createOrGet(ControllerRevision wanted) {
    Key key = Metadata.of(wanted.getMetadata()).key();
    try {
      return cache
          .get(key)
          .orElseGet(() -> Revision.of(writer.create(Kinds.CONTROLLER_REVISION, wanted)));
    } catch (ApiException e) {
      if (!e.isAlreadyExists()) {
        throw e;
      }
      return fresh(Revision.KIND, key).orElseThrow(() -> changed(key));
    }
  }

  private List<Revision> claim(Subject set) {
    Metadata owner = set.metadata();
    Predicate<Revision> selected = it -> set.selector().matches(it.metadata().labels());
    List<Revision> owned = new ArrayList<>(cache.ownedBy(owner).stream().filter(selected).toList());
    // A set that is made again after --cascade=orphan must find its history, even if the cache has
    // yet to show it released, or its pods could restart.
    List<Revision> candidates =
        owned.isEmpty()
            ? reader.list(Revision.KIND.labelled(set.selector()), owner.namespace())
            : cache.by(ORPHANS, owner.namespace());
    List<Revision> orphans =
        candidates.stream()
            .filter(selected)
            .filter(it -> it.metadata().controller().isEmpty() && !it.metadata().isDeleting())
            .toList();
    if (!orphans.isEmpty()) {
      var _ = read(set);
      var reference = Owner.controller(kind.type(), owner).toModel();
      for (Revision orphan : orphans) {
        owned.add(edit(orphan, it -> it.getMetadataBuilder().addOwnerReferences(reference)));
      }
    }
    owned.sort(Revision.OLDEST_FIRST);
    return owned;
  }

  /** The set as JSON, or a conflict if the server no longer has it as the cache does. */
  private Json read(Subject set) {
    Metadata cached = set.metadata();
    return fresh(Kind.json(kind.type()), cached.key())
        .filter(json -> {
          Metadata stored = Metadata.of(json);
          return stored.uid().equals(cached.uid())
              && stored.generation() == cached.generation()
              && !stored.isDeleting();
        })
        .orElseThrow(() -> changed(cached.key()));
  }

  private Revision edit(Revision revision, Consumer<ControllerRevision.Builder> change) {
    Metadata seen = revision.metadata();
    ControllerRevision.Builder whole =
        fresh(Kinds.CONTROLLER_REVISION, seen.key())
            .filter(it -> it.getMetadata().getResourceVersion().equals(seen.version()))
            .orElseThrow(() -> changed(seen.key()))
            .toBuilder();
    change.accept(whole);
    return Revision.of(writer.update(Kinds.CONTROLLER_REVISION, whole.build()));
  }

  // A dry run reads as the manager itself, whose built-in role may list but not get.
  private <O> Optional<O> fresh(Kind<O> of, Key key) {
    return reader.list(of.where("metadata.name", key.name()), key.namespace()).stream().findFirst();
  }

  private static long nextNumber(List<Revision> oldestFirst) {
    return oldestFirst.isEmpty() ? 1 : oldestFirst.getLast().number() + 1;
  }

  private static Set<String> uids(List<Revision> revisions) {
    return revisions.stream()
        .map(it -> it.metadata().uid())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static ApiException changed(Key key) {
    return new ApiException(409, "Conflict", key + " has changed since it was cached");
  }
}
